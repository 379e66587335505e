// What comes from outside the world: a backend's frames, posts, scripts and scenes.
#include <csignal>
#include <set>

#include "tests/promises/driven_game.hpp"
#include "tests/promises/expectations.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using clockwork::Dial;
using harness::components;
using harness::ControlError;
using harness::Ending;
using harness::Kernel;
using layout::EntityId;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Result = v1::PostReply::Result;

constexpr auto kTick = DrivenGame::kTick;

TEST(Backend, TimeStandsStillWhileAKilledOneComesBack) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  game.frame(3 * kTick, {post_key(1)});
  ASSERT_EQ(::kill(rigged.launches("backend").back(), SIGKILL), 0);
  game.wait_for_output("backend restarted");
  EXPECT_EQ(game.tick(), 3U);
  game.frame(2 * kTick, {post_key(2)});
  const Ending ending = game.finish();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.status().tick(), 5U);
  EXPECT_EQ(ending.status().dropped_seconds(), 0);
  EXPECT_THAT(log_of(ending.world(), kEveryTick), ElementsAre(1, 2));
  expect_only_casualty(ending, "backend");
}

TEST(Backend, AFrameWithAnInvalidPostIsDroppedWhole) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  game.frame(kTick, {post_key(1), post_set("panel.Door", "opne", 1)});
  EXPECT_EQ(game.tick(), 0U);
  game.frame(kTick, {post_key(2)});
  const Ending ending = game.finish();

  EXPECT_THAT(ending.errors, testing::ContainsRegex("backend [^\n]*invalid post[^\n]*opne"));
  EXPECT_EQ(ending.plugin("backend").restarts(), 1U);
  EXPECT_THAT(log_of(ending.world(), kEveryTick), ElementsAre(2));
  expect_only_casualty(ending, "backend");
}

TEST(Backend, OneThatGivesNoFrameHasNoDeadlineAndLeavesTheKernelInControl) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  EXPECT_EQ(game.control().save("still.save"), 0U);
  game.control().restart("panel");
  const Ending ending = game.stop();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(frames_of(ending.world()).count, 0U);
  expect_only_casualty(ending, "panel");
}

TEST(Backend, OneThatAlwaysDiesBeforeItsFrameIsQuarantinedUntilItIsRestarted) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  rigged.set_trap({"backend.request"}, "kill", RiggedGame::kAlways);
  game.control().restart("backend");
  game.wait_for_output("backend is quarantined");
  EXPECT_EQ(game.tick(), 0U);

  rigged.clear_trap({"backend.request"});
  game.control().restart("backend");
  game.frame(kTick);
  const Ending ending = game.finish();
  EXPECT_EQ(ending.exit_status, 3);
  EXPECT_EQ(ending.status().tick(), 1U);
}

TEST(Backend, AnUnpacedGameHasOneTickInEachFrameAndSaysSo) {
  RiggedGame game({"backend", "panel"});
  game.set_trap({"backend.flat_out"}, "nothing");
  for (const char* empty_frame : {"frame.0", "frame.1", "frame.2"}) game.folder.write(empty_frame);
  const Ending ending = game.play(3);

  EXPECT_EQ(game.visits({"backend.flat_out"}).size(), 3U);
  EXPECT_EQ(ending.hash(), RiggedGame({"panel"}).play(3).hash());
}

TEST(Backend, HeadlessReplacesOnlyTheSourceOfFrames) {
  RiggedGame game({"backend", "panel"});
  game.spec.set_headless(true);
  game.set_trap({"backend.present"}, "nothing");
  const Ending ending = game.play(5);

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_FALSE(game.folder.has("frame.0.wanted"));
  EXPECT_EQ(game.visits({"backend.present"}).size(), 5U);
}

TEST(Backend, TwoAreRefused) {
  expect_refusal(RiggedGame({"backend", "rival"}).play(1), "backend and rival are backends");
}

class Posts : public testing::Test {
 protected:
  Posts() {
    game_.spec.set_paused(true);
    kernel_.emplace(game_.spec);
  }

  harness::Control& control() { return kernel_->control(); }
  Result::Kind post(const v1::Post& one) { return control().post(one).kind(); }
  auto dials() { return components<Dial>(control().query(), "panel.Dial"); }

  static v1::Post add_dial(EntityId entity, const Dial& dial) {
    v1::Post post;
    post.mutable_add()->set_entity(entity);
    post.mutable_add()->set_type("panel.Dial");
    post.mutable_add()->mutable_value()->set_data(bytes_of(dial));
    return post;
  }

  RiggedGame game_{{"panel"}};
  std::optional<Kernel> kernel_;
};

TEST_F(Posts, OfEachKindApplyWhileTheGameIsPaused) {
  EXPECT_EQ(post(post_pair()), Result::KIND_APPLIED);
  const std::vector<EntityId> pair = harness::entities_with(control().query(), "panel.Link");
  ASSERT_EQ(pair.size(), 3U);
  EXPECT_EQ(post(post_set("panel.Dial", "value", 1, pair[0])), Result::KIND_REFUSED);
  for (const std::uint64_t number : {50, 60}) {
    EXPECT_EQ(post(add_dial(pair[0], {number, 7})), Result::KIND_APPLIED);
    EXPECT_EQ(post(post_set("panel.Dial", "value", 8, pair[0])), Result::KIND_APPLIED);
    EXPECT_THAT(dials().at(pair[0]), testing::FieldsAre(number, 8));
  }
  v1::Post removal;
  removal.mutable_remove()->set_entity(pair[0]);
  removal.mutable_remove()->set_type("panel.Dial");
  EXPECT_EQ(post(removal), Result::KIND_APPLIED);
  EXPECT_FALSE(dials().contains(pair[0]));

  v1::Post despawn;
  despawn.set_despawn(pair[0]);
  EXPECT_EQ(post(despawn), Result::KIND_APPLIED);
  EXPECT_THAT(harness::entities_with(control().query(), "panel.Link"), ElementsAre(pair[2]));
  for (const v1::Post& late :
       {despawn, removal, add_dial(pair[0], {}), post_set("panel.Dial", "value", 1, pair[0])}) {
    EXPECT_EQ(post(late), Result::KIND_REFUSED);
  }
  EXPECT_EQ(control().status().dropped_commands(), 4U);
  EXPECT_EQ(control().status().tick(), 0U);
}

TEST_F(Posts, AChangeIsSeenByReadersAndSurvivesARollback) {
  control().step(1);
  const EntityId last = dials().rbegin()->first;
  post(post_set("panel.Dial", "value", 77, last));
  post(post_set("panel.Door", "open", 9));
  game_.set_trap({"panel.turn", 1}, "kill");
  control().step(1);

  const v1::Snapshot world = control().query();
  EXPECT_THAT(log_of(world, kBeforeWriter), ElementsAre(1, 77));
  EXPECT_EQ(dials().at(last).value, 77);
  EXPECT_EQ(harness::resource<clockwork::Door>(world, "panel.Door").open, 9U);
}

TEST_F(Posts, AnInvalidOneIsRefusedWithItsCauseAndTakesItsRequestWithIt) {
  std::map<std::string, v1::Post> invalid{{"no known kind", {}},
                                          {"panel.Door", post_set("panel.Dor", "open", 1)},
                                          {"shut", post_set("panel.Door", "shut", 1)},
                                          {"wrong size", post_set("panel.Door", "", 1)},
                                          {"handle", post_set("panel.Link", "name", ~0ULL)},
                                          {"panel.Dial", post_key(1)},
                                          {"size", post_key(1)},
                                          {"table", post_pair()}};
  invalid["panel.Dial"].mutable_send()->set_type("panel.Dial");
  invalid["size"].mutable_send()->set_count(2);
  invalid["table"].mutable_spawn()->mutable_tables(0)->clear_columns();
  const std::string before = control().status().hash();

  for (const auto& [cause, bad] : invalid) {
    const std::vector posts{post_key(1), bad};
    const ControlError error = error_of([&] { control().post(posts); });
    EXPECT_EQ(error.code, ControlError::kInvalidArgument) << cause;
    EXPECT_THAT(error.what(), HasSubstr(cause));
  }
  EXPECT_EQ(control().status().hash(), before);

  control().post_without_waiting({post_key(1), invalid["shut"]});
  kernel_->wait_for_output("shut");
  control().post_without_waiting({post_key(2)});
  control().step(1);
  EXPECT_THAT(log_of(control().query(), kEveryTick), ElementsAre(2));
}

void script_key(RiggedGame& game, std::uint64_t tick) {
  v1::ScriptedPosts& entry = *game.spec.add_script();
  entry.set_tick(tick);
  *entry.add_posts() = post_key(static_cast<std::int64_t>(tick));
}

TEST(Script, PostsArriveAtTheirTickCountedFromTheKernelsStart) {
  RiggedGame game({"panel"});
  game.spec.set_save("begun.save");
  ASSERT_EQ(game.play(10).exit_status, 0);
  game.spec.clear_save();
  for (const std::uint64_t tick : {0, 3, 4}) script_key(game, tick);

  for (const char* save : {"", "begun.save"}) {
    game.spec.set_load(save);
    EXPECT_THAT(log_of(game.play(3).world(), kEveryTick), ElementsAre(0)) << save;
    EXPECT_THAT(log_of(game.play(4).world(), kEveryTick), ElementsAre(0, 3)) << save;
  }
}

TEST(Script, ALongFrameDoesNotMoveAPostToAnotherTick) {
  RiggedGame rigged({"backend", "panel"});
  script_key(rigged, 3);
  DrivenGame game(rigged);
  game.frame(5 * kTick);
  EXPECT_EQ(game.tick(), 3U);
  EXPECT_THAT(log_of(game.control().query(), kEveryTick), IsEmpty());
  game.frame(0 * kTick);
  EXPECT_EQ(game.tick(), 5U);
  EXPECT_THAT(log_of(game.control().query(), kEveryTick), ElementsAre(3));
}

// The colony has given out and taken back hundreds of ids by then, the scene's own among them.
TEST(Scenes, ReferencesPointWithinEachCopyThatIsSpawnedIntoAFullWorld) {
  RiggedGame game({"colony", "panel"});
  v1::SceneSpec& scene = *game.spec.add_scenes();
  scene.set_name("pair");
  *scene.mutable_scene() = pair_scene();
  *game.spec.mutable_scene() = pair_scene();
  game.set_trap({"panel.plant", 30}, "plant");
  v1::ScriptedPosts& entry = *game.spec.add_script();
  entry.set_tick(35);
  *entry.add_posts() = post_pair();
  const Ending ending = game.play(40);

  ASSERT_EQ(ending.exit_status, 0) << ending.errors;
  const auto links = components<Link>(ending.world(), "panel.Link");
  const auto parents = components<EntityId>(ending.world(), "holm.Parent");
  const auto dials = components<Dial>(ending.world(), "panel.Dial");
  std::multiset<std::uint64_t> numbers;
  for (const auto& [entity, link] : links) {
    const std::string name = harness::text(ending.world(), link.name);
    EXPECT_EQ(link.other == layout::kNullEntity, name == "stray");
    if (name != "left") continue;
    EXPECT_EQ(harness::text(ending.world(), links.at(link.other).name), "right");
    EXPECT_EQ(links.at(link.other).other, entity);
    EXPECT_EQ(parents.at(link.other), entity);
    numbers.insert(dials.contains(entity) ? dials.at(entity).number : 0);
  }
  EXPECT_EQ(links.size(), 4U * 3);
  EXPECT_THAT(numbers, ElementsAre(0, 0, 100, 101));
}

TEST(Query, GivesTheEventsSinceTheLastOneThatNamedThem) {
  RiggedGame game({"tally"});
  game.spec.set_paused(true);
  harness::Kernel kernel(game.spec);
  const auto tocks_after = [&](std::uint64_t ticks) {
    kernel.control().step(ticks);
    return kernel.control().query({"Tock"}).backlogs(0).values();
  };
  EXPECT_EQ(tocks_after(2), "");
  EXPECT_EQ(tocks_after(2), bytes_of(std::array<std::uint64_t, 2>{2, 3}));
  kernel.control().swap(game.spec);
  EXPECT_EQ(tocks_after(1), bytes_of(std::uint64_t{4}));
}

}  // namespace
}  // namespace holm::promises
