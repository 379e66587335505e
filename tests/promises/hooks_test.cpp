// The hooks, private state, and resets.
#include <sstream>

#include "tests/promises/expectations.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using harness::Kernel;
using testing::ElementsAre;

// The hooks that have run since the last call.
std::vector<std::string> take_journal(const RiggedGame& game) {
  std::istringstream journal(game.folder.read("journal"));
  game.folder.remove("journal");
  std::vector<std::string> entries;
  for (std::string entry; std::getline(journal, entry);) entries.push_back(entry);
  return entries;
}

std::uint64_t recall(const v1::Snapshot& world, const std::string& package) {
  return harness::resource<std::uint64_t>(world, package + ".Recall");
}

TEST(Hooks, CreateComesBeforeStartAndDisposeGoesBackwards) {
  const RiggedGame game({"keeper", "hoarder"});
  EXPECT_EQ(game.play(2).exit_status, 0);
  EXPECT_THAT(take_journal(game),
              ElementsAre("keeper create 0", "hoarder create 0", "keeper start", "hoarder start",
                          "hoarder dispose", "keeper dispose"));
}

TEST(Hooks, AfterACrashCreateSeesTheWorldAndLoadGetsTheLastSavedState) {
  RiggedGame game({"keeper"});
  game.spec.set_paused(true);
  game.set_trap({"keeper.count", 1}, "kill");
  game.set_trap({"keeper.count", 8}, "kill");
  Kernel kernel(game.spec);
  kernel.control().step(3);
  EXPECT_THAT(take_journal(game),
              ElementsAre("keeper create 0", "keeper start", "keeper create 1"));

  kernel.control().save("first.save");
  kernel.control().step(2);
  kernel.control().save("second.save");
  kernel.control().step(4);
  EXPECT_THAT(take_journal(game),
              ElementsAre("keeper save 2", "keeper save 4", "keeper create 7", "keeper load 4"));
  EXPECT_EQ(recall(kernel.stop().world(), "keeper"), 5U);
}

TEST(Hooks, AfterALoadStartRunsOnlyInAPluginThatIsNewToTheSave) {
  RiggedGame before({"keeper"});
  before.spec.set_save("game.save");
  ASSERT_EQ(before.play(3).exit_status, 0);

  RiggedGame game({"keeper", "hoarder"});
  game.spec.set_load(before.folder.path("game.save"));
  game.spec.set_save("game.save");
  const Ending ending = game.play(2);
  EXPECT_EQ(recall(ending.world(), "keeper"), 5U);
  EXPECT_THAT(take_journal(game),
              ElementsAre("keeper create 3", "keeper load 3", "hoarder create 0", "hoarder start",
                          "keeper save 5", "hoarder save 2", "hoarder dispose", "keeper dispose"));

  game.spec.set_load("game.save");
  EXPECT_EQ(recall(game.play(1).world(), "hoarder"), 3U);
  EXPECT_THAT(take_journal(game), testing::Each(testing::Not(testing::EndsWith("start"))));
}

TEST(Hooks, AKillInCreateOrLoadChangesNothing) {
  RiggedGame game({"keeper"});
  game.spec.set_save("game.save");
  ASSERT_EQ(game.play(3).exit_status, 0);
  game.spec.clear_save();
  game.spec.set_load("game.save");
  game.set_trap({"keeper.create"}, "kill");
  game.set_trap({"keeper.load"}, "kill");
  const Ending ending = game.play(2);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.plugin("keeper").restarts(), 2U);
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 5));
}

TEST(Hooks, ACreateThatAlwaysCrashesEndsTheLaunch) {
  const RiggedGame game({"keeper"});
  game.set_trap({"keeper.create"}, "kill", RiggedGame::kAlways);
  expect_refusal(game.play(1), "cannot start without keeper");
}

TEST(Reset, RunsItsHookOrElseReplacesTheProcessAndForgetsTheSavedState) {
  RiggedGame game({"keeper", "hoarder"});
  game.spec.set_paused(true);
  Kernel kernel(game.spec);
  kernel.control().step(3);
  kernel.control().save("game.save");
  take_journal(game);

  kernel.control().post(post_reset());
  EXPECT_THAT(take_journal(game),
              ElementsAre("keeper reset", "hoarder create 0", "keeper start", "hoarder start"));
  EXPECT_EQ(game.launches("keeper").size(), 1U);
  kernel.control().restart("keeper");
  EXPECT_THAT(take_journal(game), ElementsAre("keeper create 0"));
}

TEST(Reset, EqualsAFreshGame) {
  RiggedGame game({"colony", "wind", "scribe", "panel", "keeper", "hoarder"});
  *game.spec.mutable_scene() = pair_scene();
  game.spec.set_seed(7);
  const std::string fresh = game.play(25).hash();
  game.spec.set_seed(8);
  const std::string reseeded = game.play(25).hash();

  game.spec.set_seed(7);
  game.spec.set_paused(true);
  Kernel kernel(game.spec);
  kernel.control().step(33);
  kernel.control().post({post_key(1), post_reset()});
  EXPECT_EQ(kernel.control().step(25), 25U);
  EXPECT_EQ(kernel.control().status().hash(), fresh);

  v1::Post reset = post_reset();
  reset.mutable_reset()->set_seed(8);
  kernel.control().post({reset, post_reset()});
  kernel.control().step(25);
  EXPECT_EQ(kernel.stop().hash(), reseeded);
}

TEST(Reset, ComesFromARunToo) {
  const RiggedGame game({"panel"});
  game.set_trap({"panel.turn", 4}, "reset");
  const Ending ending = game.play(8);
  EXPECT_EQ(ending.status().tick(), 3U);
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 3));
}

}  // namespace
}  // namespace holm::promises
