// A run is all or nothing, and a crash changes nothing.
#include <algorithm>

#include "tests/harness/process.hpp"
#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using testing::HasSubstr;

// Each strikes halfway through a column, with a resource and a string changed, and with spawns, a
// despawn and an event queued.
class FailedRun : public testing::TestWithParam<Misdeed> {};

TEST_P(FailedRun, LeavesTheWorldAsItWasBefore) {
  const RiggedGame game({"tally"});
  game.set_trap({"tally.count", 2}, GetParam().action, RiggedGame::kAlways);
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 3) << ending.errors;
  EXPECT_EQ(ending.status().tick(), 3U);
  expect_tally(ending.world(), 2);
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 2));
  EXPECT_THAT(ending.errors, HasSubstr("tally.count at tick 2"));
  EXPECT_THAT(ending.errors, HasSubstr(GetParam().report));
}

TEST_P(FailedRun, IsRepeatedAndAppliesOnce) {
  const RiggedGame game({"tally", "bystander"});
  game.set_trap({"tally.count", 2}, GetParam().action, 2);
  const Ending ending = game.play(5);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("tally").restarts(), 2U);
  expect_only_casualty(ending, "tally");
  expect_tally(ending.world(), 5);
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 5));
}

INSTANTIATE_TEST_SUITE_P(
    Rollback, FailedRun,
    testing::Values(Misdeed{"segfault", "SIGSEGV"}, Misdeed{"kill", "SIGKILL"},
                    Misdeed{"terminate", "SIGTERM"}, Misdeed{"abort", "SIGABRT"},
                    Misdeed{"exception", "the trap was sprung"},
                    Misdeed{"foreign_exception", "exception"}, Misdeed{"exit_zero", "status 0"},
                    Misdeed{"exit_seven", "status 7"}, Misdeed{"overrun", "SIGBUS"}),
    testing::PrintToStringParamName());

class StuckRun : public testing::TestWithParam<const char*> {};

TEST_P(StuckRun, IsKilledAtTheDeadlineUndoneAndTriedOnceMore) {
  RiggedGame game({"tally", "bystander"});
  game.spec.mutable_faults()->clear_deadline_seconds();
  const Point point{"tally.count", 2};
  game.set_trap(point, GetParam(), RiggedGame::kAlways);
  harness::Kernel kernel(game.paced());

  kernel.wait_for_tick(3);
  ASSERT_EQ(game.visits(point).size(), 2U);
  for (const pid_t pid : game.visits(point)) EXPECT_FALSE(harness::is_running(pid));
  kernel.wait_for_tick(6);
  const Ending ending = kernel.stop();

  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_THAT(ending.errors, HasSubstr("tally.count at tick 2 passed its deadline of 2 s"));
  EXPECT_EQ(ending.plugin("tally").skipped_runs(), 1U);
  expect_only_casualty(ending, "tally");
  expect_tally(ending.world(), ending.status().tick() - 1);
  EXPECT_EQ(notes_of(ending.world(), "bystander").runs, ending.status().tick());
}

INSTANTIATE_TEST_SUITE_P(Rollback, StuckRun,
                         testing::Values("write_forever", "stop", "answer_late"),
                         [](const auto& info) { return info.param; });

// This shows that the tests above can fail, and that their overrun crosses the table of frozen
// rows, which the system's query does not even match.
TEST(Rollback, SwitchedOffLeavesWhatAnOverrunWrote) {
  RiggedGame game({"tally"});
  game.spec.mutable_faults()->set_no_rollback(true);
  game.set_trap({"tally.count", 2}, "overrun");
  const Ending ending = game.play(5);

  const auto counts = harness::components<std::uint64_t>(ending.world(), "tally.Count");
  const auto frozen = harness::entities_with(ending.world(), "tally.Frozen");
  ASSERT_EQ(frozen.size(), tally::kFrozenRows);
  for (const auto entity : frozen) ASSERT_NE(counts.at(entity), tally::kFrozenCount);
}

TEST(Rollback, SwitchedOffLeavesHalfARun) {
  RiggedGame game({"tally"});
  game.spec.mutable_faults()->set_no_rollback(true);
  game.set_trap({"tally.count", 2}, "kill");
  const Ending ending = game.play(5);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  const auto counts = harness::values<std::uint64_t>(ending.world(), "tally.Count");
  EXPECT_EQ(std::ranges::count(counts, 6U), tally::kRows / 2);
  EXPECT_EQ(std::ranges::count(counts, 5U), tally::kRows / 2);
  EXPECT_NE(ending.hash(), undisturbed_hash(game, 5));
}

TEST(Rollback, UndoesAnOverrunAcrossManyChunks) {
  const std::vector<std::string> large{"ROWS=200000"};
  const RiggedGame game({"tally"}, large);
  game.set_trap({"tally.count", 1}, "overrun");
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("tally").restarts(), 1U);
  EXPECT_EQ(ending.hash(), RiggedGame({"tally"}, large).play(3).hash());
}

TEST(Rollback, UndoesALoopThatRunsBackwardsOutOfItsColumn) {
  const RiggedGame game({"tally", "bystander"});
  game.set_trap({"tally.count", 2}, "underrun");
  const Ending ending = game.play(5);

  EXPECT_EQ(ending.plugin("tally").restarts(), 1U);
  expect_only_casualty(ending, "tally");
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 5));
}

TEST(Rollback, WaitsUntilAWrappersChildIsGone) {
  RiggedGame game({"tally"});
  game.wrap("tally", "\"$0\"; exit $?");
  const Point point{"tally.count", 2};
  game.set_trap(point, "kill_wrapper");
  harness::Kernel kernel(game.paced());

  kernel.wait_for_tick(3);
  ASSERT_EQ(game.visits(point).size(), 2U);
  EXPECT_FALSE(harness::is_running(game.visits(point).front()));
  const Ending ending = kernel.stop();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  expect_tally(ending.world(), ending.status().tick());
}

TEST(Rollback, UndoesWhatAThreadWroteBetweenRunsBeforeTheProcessDied) {
  RiggedGame game({"gate", "tally"});
  const Gate gate(game);
  game.set_trap({"tally.count", 1}, "leave_a_thread");
  game.set_trap({"gate.wait", 2}, "nothing");
  game.spec.set_ticks(4);
  harness::Kernel kernel(game.spec);

  gate.allow(2);
  kernel.wait_until([&] { return !game.visits({"gate.wait", 2}).empty(); }, "the third tick");
  game.folder.write("idle");
  kernel.wait_until([&] { return game.launches("tally").size() == 2; }, "a restart");
  gate.allow(2);
  const Ending ending = kernel.wait();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  expect_tally(ending.world(), 4);
}

TEST(Rollback, KeepsTheWorkOfTheWriterJustBefore) {
  // So large that the private copy takes a while to refresh.
  constexpr std::uint64_t kRows = 300'000;
  const RiggedGame game({"tally", "booster"}, {"ROWS=" + std::to_string(kRows)});
  game.set_trap({"booster.begin", 1}, "kill");
  game.set_trap({"booster.boost", 2}, "kill");
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.plugin("booster").restarts(), 2U);
  expect_only_casualty(ending, "booster");
  const auto counts = harness::values<std::uint64_t>(ending.world(), "tally.Count");
  EXPECT_EQ(std::ranges::count(counts, 3003U), kRows);
}

TEST(Rollback, RepeatsAParallelReaderThatSawAStrayWrite) {
  const RiggedGame game({"tally", "scribbler", "reader"});
  game.set_trap({"scribbler.scribble", 2}, "scribble");
  game.set_trap({"reader.read", 2}, "meet");
  const Ending ending = game.play(4);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("scribbler").restarts(), 1U);
  expect_only_casualty(ending, "scribbler");
  EXPECT_EQ(game.visits({"reader.read", 2}).size(), 2U);
  expect_tally(ending.world(), 4);
  EXPECT_EQ(notes_of(ending.world(), "reader").runs, 4U);
  EXPECT_EQ(notes_of(ending.world(), "reader").sum, (1 + 2 + 3 + 4) * tally::kRows);
}

TEST(Rollback, RepeatsAParallelWriterThatSawAStrayWrite) {
  const RiggedGame game({"tally", "scribbler", "booster"});
  game.set_trap({"scribbler.scribble", 2}, "scribble");
  game.set_trap({"booster.begin", 2}, "meet");
  const Ending ending = game.play(4);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("scribbler").restarts(), 1U);
  expect_only_casualty(ending, "scribbler");
  expect_tally(ending.world(), 4, 4000);
}

}  // namespace
}  // namespace holm::promises
