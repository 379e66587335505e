// A swap keeps the world, and a bad build leaves the old one going.
#include <filesystem>

#include "tests/promises/driven_game.hpp"
#include "tests/promises/herd.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using harness::ControlError;
using harness::Ending;
using harness::Kernel;
using harness::text;
using harness::values;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

v1::GameSpec paused(v1::GameSpec spec) {
  spec.set_paused(true);
  return spec;
}

void expect_second_build(const v1::Snapshot& world, double steps) {
  const auto cattle = values<herd::second::Cattle>(world, "herd.Cattle");
  ASSERT_EQ(cattle.size(), 2);
  EXPECT_EQ(text(world, cattle[0].name), "Bess");
  EXPECT_EQ(cattle[0].weight, 500);
  EXPECT_EQ(cattle[0].years, -3);
  EXPECT_EQ(cattle[0].steps, steps);
  EXPECT_EQ(cattle[0].mood, herd::second::Mood::fierce);
  EXPECT_EQ(text(world, cattle[1].name), "Daisy");
  EXPECT_EQ(cattle[1].mood, herd::second::Mood::calm);
}

TEST(Swap, CarriesRowsUnreadEventsAndPrivateStateOverByName) {
  RiggedGame game({"tally", "herd"});
  Kernel kernel(paused(game.spec));
  kernel.control().step(8);
  const v1::PluginStatus before = status_of(kernel, "herd");

  const v1::SwapReply reply = kernel.control().swap(with_build(game.spec, 2));
  EXPECT_THAT(reply.swapped(), ElementsAre("herd"));
  EXPECT_THAT(reply.migrated(), ElementsAre("herd.Cattle", "herd.Moo"));
  EXPECT_EQ(reply.tick(), 8);
  expect_second_build(kernel.control().query(), 8);

  kernel.control().step(4);
  kernel.wait_until([&] { return !harness::is_running(before.pid()); }, "the old process to exit");
  const Ending ending = kernel.stop();
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  expect_second_build(ending.world(), 12);
  const herd::Diary diary = diary_of(ending.world());
  EXPECT_EQ(diary.starts, 1);
  EXPECT_EQ(diary.remembered, 12);
  EXPECT_EQ(diary.heard, 24);
  EXPECT_EQ(text(ending.world(), diary.last_word), "moo 2");
  EXPECT_EQ(ending.plugin("herd").swaps(), 1);
  EXPECT_EQ(ending.plugin("herd").restarts(), 0);
  EXPECT_EQ(game.launches("tally").size(), 1);
  expect_tally(ending.world(), 12);
}

TEST(Swap, ChangesNothingWhereTheCodeIsTheSame) {
  RiggedGame game({"tally", "wallet", "bag", "shop", "herd"});
  Kernel kernel(paused(game.spec));
  for (int round = 0; round < 5; ++round) {
    kernel.control().step(3);
    game.spec.mutable_plugins(round)->add_environment("ROUND=1");
    EXPECT_EQ(kernel.control().swap(game.spec).swapped_size(), 1);
  }
  kernel.control().step(5);
  EXPECT_EQ(kernel.stop().hash(), game.play(20).hash());
}

TEST(Swap, OfTheSameSpecStartsNoProcess) {
  RiggedGame game({"herd"});
  Kernel kernel(game.paced());
  EXPECT_THAT(kernel.control().swap(game.spec).swapped(), IsEmpty());
  EXPECT_EQ(game.launches("herd").size(), 1);
}

TEST(Swap, TakesNewOptionsAndAddsAndRemovesPackages) {
  RiggedGame game({"herd", "tally"});
  v1::GameSpec alone = game.spec;
  alone.mutable_plugins()->RemoveLast();
  Kernel kernel(paused(alone));
  kernel.control().step(2);

  game.plugin("herd").mutable_options()->set_data(bytes_of(10.0F));
  EXPECT_THAT(kernel.control().swap(game.spec).added(), ElementsAre("tally"));
  kernel.control().step(3);
  EXPECT_THAT(kernel.control().swap(alone).removed(), ElementsAre("tally"));
  kernel.control().step(4);
  kernel.control().swap(game.spec);
  const Ending ending = kernel.stop();
  EXPECT_EQ(values<herd::first::Cow>(ending.world(), "herd.Cow")[0].steps, 2 + 30 + 4);
  const auto totals = harness::resource<tally::Totals>(ending.world(), "tally.Totals");
  EXPECT_EQ(totals.starts, 1);
  EXPECT_EQ(totals.runs, 3);
}

TEST(Swap, EnablesASystemWhoseTypesThePluginHadNotMapped) {
  RiggedGame game({"tally", "reader"});
  v1::GameSpec idle = paused(game.spec);
  idle.add_overrides()->set_system("reader.read");
  idle.mutable_overrides(0)->set_disabled(true);
  Kernel kernel(idle);
  kernel.control().step(2);
  kernel.control().swap(game.spec);
  kernel.control().step(3);
  kernel.control().swap(idle);
  kernel.control().step(1);
  const Ending ending = kernel.stop();
  EXPECT_EQ(notes_of(ending.world(), "reader").runs, 3);
  EXPECT_EQ(ending.errors, "");
}

TEST(Swap, RenewsAPluginThatFollowsTheCatalogue) {
  RiggedGame game({"herd", "census"});
  Kernel kernel(paused(game.spec));
  kernel.control().step(2);
  EXPECT_THAT(kernel.control().swap(with_build(game.spec, 2)).swapped(), ElementsAre("herd"));
  kernel.control().step(3);
  const Ending ending = kernel.stop();
  EXPECT_EQ(harness::resource<std::uint64_t>(ending.world(), "census.Sum"), 10);
  EXPECT_EQ(ending.plugin("census").restarts() + ending.plugin("census").swaps(), 0);
}

TEST(Swap, IsRefusedWholeIfADependentIsStale) {
  RiggedGame game({"herd", "vet"});
  Kernel kernel(game.paced());
  const ControlError error = error_of([&] { kernel.control().swap(with_build(game.spec, 2)); });
  EXPECT_EQ(error.code, ControlError::kAborted);
  EXPECT_THAT(error.what(), HasSubstr("vet does not fit the game's types"));
  kernel.wait_for_tick(kernel.control().status().tick() + 2);
  EXPECT_EQ(diary_of(kernel.stop().world()).build, 1);
}

TEST(Swap, LiftsAQuarantine) {
  RiggedGame game({"herd"});
  game.set_trap({"herd.graze1"}, "segfault", 9);
  Kernel kernel(paused(game.spec));
  kernel.control().step(4);
  ASSERT_EQ(status_of(kernel, "herd").state(), v1::PluginStatus::STATE_QUARANTINED);
  game.plugin("herd").add_environment("FIXED=1");
  kernel.control().swap(game.spec);
  kernel.control().step(1);
  const Ending ending = kernel.stop();
  EXPECT_EQ(ending.plugin("herd").state(), v1::PluginStatus::STATE_RUNNING);
  EXPECT_EQ(values<herd::first::Cow>(ending.world(), "herd.Cow").at(0).steps, 1);
}

TEST(Swap, ReplacesABackend) {
  RiggedGame game({"tally", "backend"});
  DrivenGame driven(game);
  driven.frame(2 * DrivenGame::kTick);
  driven.control().pause();
  const pid_t old = static_cast<pid_t>(status_of(driven, "backend").pid());
  game.spec.set_tick_rate(100);
  game.plugin("backend").add_environment("NEW=1");
  driven.control().swap(game.spec);
  game.plugin("tally").add_environment("NEW=1");
  driven.control().swap(game.spec);
  driven.wait_until([&] { return !harness::is_running(old); }, "the old backend to exit");
  driven.control().resume();
  driven.frame(3 * DrivenGame::kTick);
  expect_tally(driven.finish().world(), 5);
}

TEST(Swap, LeaksNothingInAHundred) {
  RiggedGame game({"herd"});
  Kernel kernel(game.paced());
  const auto descriptors = [&] {
    const std::filesystem::path folder = "/proc/" + std::to_string(kernel.pid()) + "/fd";
    return std::distance(std::filesystem::directory_iterator(folder), {});
  };
  kernel.wait_for_tick(2);
  const auto before = descriptors();
  for (int round = 0; round < 50; ++round) {
    kernel.control().swap(with_build(game.spec, 3, "accept"));
    kernel.control().swap(with_build(game.spec, 3, "accept, again"));
  }
  const std::vector<pid_t> launches = game.launches("herd");
  kernel.wait_until(
      [&] {
        return descriptors() <= before && std::ranges::count_if(launches, harness::is_running) == 1;
      },
      "the old processes and their descriptors to go");
  const Ending ending = kernel.stop();
  EXPECT_EQ(ending.plugin("herd").swaps(), 100);
  EXPECT_EQ(diary_of(ending.world()).starts, 1);
  EXPECT_EQ(diary_of(ending.world()).remembered, ending.status().tick());
}

class BadBuild : public testing::TestWithParam<std::tuple<std::string, Misdeed>> {};

TEST_P(BadBuild, LeavesTheGameAsIfItHadNeverCome) {
  const auto& [point, misdeed] = GetParam();
  RiggedGame game({"tally", "herd", "census"});
  game.set_trap({point}, misdeed.action, RiggedGame::kAlways);
  Kernel kernel(game.paced());
  kernel.wait_for_tick(3);
  v1::PluginStatus before = status_of(kernel, "herd");

  v1::GameSpec next = with_build(game.spec, 2);
  if (misdeed.action == "hang") next.mutable_faults()->set_deadline_seconds(2);
  const ControlError error = error_of([&] { kernel.control().swap(next); });
  EXPECT_EQ(error.code, ControlError::kAborted);
  EXPECT_THAT(error.what(), HasSubstr(misdeed.report));
  kernel.wait_for_tick(kernel.control().status().tick() + 3);

  const Ending ending = kernel.stop();
  EXPECT_EQ(ending.exit_status, 0);
  before.set_run_seconds(ending.plugin("herd").run_seconds());
  EXPECT_GT(ending.plugin("herd").faults(), 0);
  before.set_faults(ending.plugin("herd").faults());
  EXPECT_EQ(ending.plugin("herd").SerializeAsString(), before.SerializeAsString());
  game.spec.set_paced(false);
  EXPECT_EQ(ending.hash(), game.play(ending.status().tick()).hash());
}

INSTANTIATE_TEST_SUITE_P(
    Swap, BadBuild,
    testing::Values(std::tuple{"herd.declare2", Misdeed{"exit_seven", "herd cannot start"}},
                    std::tuple{"herd.create2", Misdeed{"exception", "the trap was sprung"}},
                    std::tuple{"herd.graze2", Misdeed{"segfault", "was killed by SIGSEGV"}},
                    std::tuple{"herd.graze2", Misdeed{"hang", "passed its deadline"}}));

TEST(Swap, SurvivesACrashInItsFirstTick) {
  RiggedGame game({"herd"});
  game.set_trap({"herd.graze2"}, "kill", 2);
  Kernel kernel(game.paced());
  kernel.control().swap(with_build(game.spec, 2));
  const Ending ending = kernel.stop();
  expect_second_build(ending.world(), static_cast<double>(ending.status().tick()));
}

TEST(Swap, InAPausedGameIsTakenBackAtTheNextTickAndKeepsWhatWasPostedMeanwhile) {
  RiggedGame game({"tally", "herd"});
  game.set_trap({"herd.graze2"}, "abort", RiggedGame::kAlways);
  Kernel kernel(paused(game.spec));
  kernel.control().step(3);
  kernel.control().swap(with_build(game.spec, 2));
  kernel.control().swap(with_build(game.spec, 2));
  kernel.control().post(post_set("herd.Diary", "starts", 40));
  kernel.control().step(2);

  const Ending ending = kernel.stop();
  EXPECT_THAT(ending.errors, HasSubstr("the old build is back"));
  EXPECT_EQ(ending.plugin("herd").swaps(), 0);
  EXPECT_EQ(diary_of(ending.world()).starts, 40);
  EXPECT_EQ(values<herd::first::Cow>(ending.world(), "herd.Cow")[0].steps, 5);
  expect_tally(ending.world(), 5);
}

TEST(Swap, CannotChangeTheTickRate) {
  RiggedGame game({"herd"});
  Kernel kernel(paused(game.spec));
  EXPECT_THAT(error_of([&] { kernel.control().swap(game.paced()); }).what(),
              HasSubstr("tick rate"));
}

}  // namespace
}  // namespace holm::promises
