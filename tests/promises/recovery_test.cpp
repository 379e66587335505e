// Attempts, skipped runs, quarantine and restarts.
#include <csignal>
#include <set>

#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::ControlError;
using harness::Ending;
using harness::Kernel;
using harness::plugin_status;
using testing::HasSubstr;

constexpr int kAlways = RiggedGame::kAlways;

v1::GameStatus wait_for_quarantine(Kernel& kernel, const std::string& package) {
  return kernel.wait_for_status([&](const v1::GameStatus& status) {
    return plugin_status(status, package).state() == v1::PluginStatus::STATE_QUARANTINED;
  });
}

int code_of_restart(Kernel& kernel, const std::string& package) {
  return error_of([&] { kernel.control().restart(package); }).code;
}

TEST(Recovery, ARunIsTriedInThreeProcessesAndThenSkipped) {
  const RiggedGame game({"tally"});
  game.set_trap({"tally.count", 2}, "kill", kAlways);
  const Ending ending = game.play(6);

  const std::vector<pid_t> visits = game.visits({"tally.count", 2});
  EXPECT_EQ(visits.size(), 3U);
  EXPECT_EQ(std::set(visits.begin(), visits.end()).size(), 3U);
  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_THAT(ending.errors, HasSubstr("skipped"));
  EXPECT_EQ(ending.plugin("tally").skipped_runs(), 1U);
  EXPECT_EQ(ending.plugin("tally").state(), v1::PluginStatus::STATE_RUNNING);
  expect_tally(ending.world(), 5);
}

TEST(Recovery, ADeathWhileIdleUsesNoAttempt) {
  RiggedGame game({"gate", "tally"});
  const Gate gate(game);
  game.set_trap({"gate.wait", 2}, "nothing");
  game.set_trap({"tally.count", 2}, "kill", 2);
  game.spec.set_ticks(4);
  Kernel kernel(game.spec);

  gate.allow(2);
  kernel.wait_until([&] { return !game.visits({"gate.wait", 2}).empty(); }, "the third tick");
  ASSERT_EQ(::kill(game.launches("tally").back(), SIGKILL), 0);
  kernel.wait_until([&] { return game.launches("tally").size() == 2; }, "a restart");
  gate.allow(2);
  const Ending ending = kernel.wait();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("tally").restarts(), 3U);
  expect_tally(ending.world(), 4);
}

class EarlyKill : public testing::TestWithParam<std::string> {};

TEST_P(EarlyKill, ChangesNothing) {
  const RiggedGame game({"tally", "reader"});
  game.set_trap({"tally." + GetParam()}, "kill", 2);
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("tally").restarts(), 2U);
  expect_tally(ending.world(), 3);
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 3));
}

INSTANTIATE_TEST_SUITE_P(Recovery, EarlyKill, testing::Values("launch", "declare", "start"),
                         [](const auto& info) { return info.param; });

TEST(Recovery, FailedStartsUseNoAttemptOfTheWaitingRun) {
  RiggedGame game({"gate", "tally"});
  const Gate gate(game);
  game.set_trap({"tally.count", 2}, "kill", 2);
  game.spec.set_ticks(4);
  Kernel kernel(game.spec);

  gate.allow(1);
  kernel.wait_until([&] { return gate.is_used_up(); }, "the first tick");
  game.set_trap({"tally.declare"}, "kill", 3);
  gate.allow(3);
  const Ending ending = kernel.wait();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("tally").restarts(), 5U);
  expect_tally(ending.world(), 4);
}

TEST(Recovery, StartDoesNotRunAgainAfterARestart) {
  RiggedGame game({"tally"});
  game.set_trap({"tally.start"}, "nothing");
  game.set_trap({"tally.count", 1}, "kill");
  Kernel kernel(game.paced());

  const std::uint32_t before = plugin_status(kernel.wait_for_tick(2), "tally").pid();
  const v1::PluginStatus after = kernel.control().restart("tally");
  EXPECT_NE(after.pid(), before);
  EXPECT_EQ(after.pid(), game.launches("tally").back());
  EXPECT_EQ(code_of_restart(kernel, "talley"), ControlError::kNotFound);
  kernel.wait_for_tick(kernel.control().status().tick() + 2);
  const Ending ending = kernel.stop();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("tally").restarts(), 2U);
  EXPECT_EQ(game.visits({"tally.start"}).size(), 1U);
  expect_tally(ending.world(), ending.status().tick());
}

TEST(Recovery, SkipsThatAreNotInARowBringNoQuarantine) {
  const RiggedGame game({"tally"});
  for (const std::uint64_t tick : {1, 2, 4, 5})
    game.set_trap({"tally.count", tick}, "kill", kAlways);
  const Ending ending = game.play(8);

  EXPECT_EQ(ending.plugin("tally").skipped_runs(), 4U);
  EXPECT_EQ(ending.plugin("tally").state(), v1::PluginStatus::STATE_RUNNING);
  expect_tally(ending.world(), 4);
}

TEST(Recovery, ThreeSkipsInARowQuarantineAPluginUntilItIsRestarted) {
  RiggedGame game({"tally", "reader"});
  for (const std::uint64_t tick : {2, 3, 4}) game.set_trap({"tally.count", tick}, "kill", kAlways);
  Kernel kernel(game.paced());

  const v1::GameStatus status = kernel.wait_for_tick(10);
  EXPECT_EQ(plugin_status(status, "tally").state(), v1::PluginStatus::STATE_QUARANTINED);
  EXPECT_EQ(plugin_status(status, "tally").skipped_runs(), 3U);
  EXPECT_EQ(plugin_status(status, "tally").pid(), 0U);
  const v1::Snapshot world = kernel.control().query();
  expect_tally(world, 2);
  EXPECT_GE(notes_of(world, "reader").runs, 10U);

  EXPECT_EQ(kernel.control().restart("tally").state(), v1::PluginStatus::STATE_RUNNING);
  kernel.wait_for_tick(kernel.control().status().tick() + 3);
  const Ending ending = kernel.stop();

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_THAT(ending.errors, HasSubstr("tally is quarantined"));
  expect_only_casualty(ending, "tally");
  const std::uint64_t runs = harness::resource<tally::Totals>(ending.world(), "tally.Totals").runs;
  EXPECT_GE(runs, 5U);
  expect_tally(ending.world(), runs);
}

TEST(Recovery, APluginThatCrashesAtEveryStartEndsTheLaunchWithItsLastOutput) {
  const RiggedGame game({"tally", "bystander"});
  game.set_trap({"bystander.launch"}, "abort", kAlways);
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_FALSE(ending.outcome.has_status());
  EXPECT_THAT(ending.errors,
              testing::ContainsRegex(
                  "holm: bystander cannot start[^\n]*SIGABRT[^\n]*\n +these are my last words"));
  for (const pid_t pid : game.launches("tally")) EXPECT_FALSE(harness::is_running(pid));
}

TEST(Recovery, APluginThatNeverShakesHandsEndsTheLaunch) {
  RiggedGame game({"tally"});
  game.spec.mutable_faults()->set_startup_seconds(0.3);
  game.set_trap({"tally.launch"}, "hang", kAlways);
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_THAT(ending.errors, HasSubstr("tally cannot start: it did not shake hands within 0.3 s"));
  for (const pid_t pid : game.launches("tally")) EXPECT_FALSE(harness::is_running(pid));
}

TEST(Recovery, APluginThatCanNoLongerStartIsQuarantinedAndTheRestRuns) {
  RiggedGame game({"tally", "bystander"});
  Kernel kernel(game.paced());
  kernel.wait_for_tick(2);
  game.set_trap({"bystander.launch"}, "abort", kAlways);
  game.set_trap({"bystander.beat"}, "kill");

  kernel.wait_for_tick(wait_for_quarantine(kernel, "bystander").tick() + 3);
  EXPECT_EQ(code_of_restart(kernel, "bystander"), ControlError::kAborted);
  game.clear_trap({"bystander.launch"});
  EXPECT_EQ(code_of_restart(kernel, "bystander"), 0);
  const Ending ending = kernel.stop();

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_THAT(ending.errors, HasSubstr("bystander cannot start"));
  expect_only_casualty(ending, "bystander");
  expect_tally(ending.world(), ending.status().tick());
}

TEST(Recovery, APluginThatDeclaresOtherSystemsAfterARestartIsQuarantined) {
  RiggedGame game({"tally", "raw"});
  Kernel kernel(game.paced());
  kernel.wait_for_tick(2);
  game.set_trap({"raw.handshake"}, "another_system", kAlways);
  game.set_trap({"raw.work"}, "kill");

  kernel.wait_for_tick(wait_for_quarantine(kernel, "raw").tick() + 3);
  const Ending ending = kernel.stop();

  EXPECT_THAT(ending.errors, HasSubstr("raw cannot start: it declares other systems"));
  expect_tally(ending.world(), ending.status().tick());
}

TEST(Recovery, AnEventThatAlwaysCrashesItsHandlerIsLostAndLaterOnesAreHandled) {
  const RiggedGame game({"tally"});
  game.set_trap({"tally.hear", 2}, "kill", kAlways);
  const Ending ending = game.play(6);

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_EQ(ending.plugin("tally").skipped_runs(), 1U);
  EXPECT_EQ(ending.status().lost_events(), 1U);
  EXPECT_THAT(ending.errors, HasSubstr("1 event is lost"));
  const auto heard = harness::resource<tally::Heard>(ending.world(), "tally.Heard");
  EXPECT_EQ(heard.tocks, 5U);
  EXPECT_EQ(heard.ticks, 0b111011U);
}

TEST(Recovery, AHandlerThatCrashesOnceGetsItsEventsAgain) {
  const RiggedGame game({"tally"});
  game.set_trap({"tally.hear", 2}, "kill");
  const Ending ending = game.play(6);

  EXPECT_EQ(ending.plugin("tally").restarts(), 1U);
  EXPECT_EQ(ending.status().lost_events(), 0U);
  expect_tally(ending.world(), 6);
}

}  // namespace
}  // namespace holm::promises
