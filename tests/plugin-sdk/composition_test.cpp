// Timing, calls, posts, hooks, options, scenes and backends, each through a real plugin on the real
// kernel.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/plugin-sdk/scenario_game.hpp"

namespace holm::harness {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

v1::GameSpec game_of(const std::string& name) { return scenario(name, "sdk_composition"); }

std::vector<std::string> printed_lines(const Ending& ending) {
  EXPECT_EQ(ending.exit_status, 0) << ending.errors << ending.output;
  return lines(ending);
}

v1::Type declared_type(const std::string& name) {
  const v1::Declarations declared = declarations_of(game_of("original")).at(0);
  for (const v1::Type& type : declared.types()) {
    if (type.name() == name) return type;
  }
  throw std::out_of_range(name);
}

/// The texts of a component that begins with one, and has a list after it.
std::vector<std::string> labels(const Ending& ending) {
  std::vector<std::string> texts;
  for (const auto& label : values<std::array<layout::Handle, 2>>(ending.world(), "test.Label")) {
    texts.push_back(text(ending.world(), label[0]));
  }
  return texts;
}

TEST(SdkUntyped, ResourcesAsksAndTransactionsNeedNoCompiledType) {
  EXPECT_THAT(
      printed_lines(play(game_of("untyped_calls"), 1)),
      ElementsAre("total 7 1", HasSubstr("read-only"), "default 1.5", "sum 6", "loud 2 a! 8",
                  "refused negative", "shout takes test.Text, but is asked with test.Weight",
                  "no ask 2; the option `asks` has 2", "no value 2 among 2", "outcomes 1 19"));
}

TEST(SdkTiming, PeriodsAreExactFractions) {
  const v1::Declarations declared = declarations_of(game_of("periods")).at(0);
  std::vector<std::string> periods;
  for (const v1::System& system : declared.systems()) {
    periods.push_back(std::to_string(system.period().numerator()) + "/" +
                      std::to_string(system.period().denominator()));
  }
  EXPECT_THAT(periods, ElementsAre("0/0", "1/7", "100/2997", "2/1", "1/10", "1/10", "3/10", "1/60",
                                   "3600/1", "469/200", testing::_));
  const v1::Period& root = declared.systems(10).period();
  EXPECT_NEAR(static_cast<double>(root.numerator()) / root.denominator(), 1.4142135623730951,
              1e-14);
}

TEST(SdkTiming, SystemsAndHandlersKeepTheirOwnPeriods) {
  EXPECT_THAT(printed_lines(play(game_of("timings"), 7)),
              ElementsAre("slow 2 0.05", "slow 5 0.05", "bell 5", "bell 5", "bell 5", "bell 5",
                          "bell 5", "bell 5"));
}

TEST(SdkTiming, ConditionsFollowFieldsOfAResource) {
  EXPECT_THAT(printed_lines(play(game_of("conditions"), 6)),
              ElementsAre("wander 1", "wander 2", "wander 4", "fight 4", "wander 5", "fight 5"));
}

TEST(SdkTiming, ASystemReplacesAnothers) {
  v1::GameSpec game = game_of("original");
  add_plugin(game, "mod", "sdk_composition", {"SCENARIO=replacement"});
  EXPECT_THAT(printed_lines(play(game, 1)), ElementsAre("replacement"));
}

TEST(SdkTiming, PerPlayerCallsInOrderOfNumber) {
  v1::GameSpec game = game_of("per_player");
  add_plugin(game, "player", "sdk_composition", {"SCENARIO=roster"});
  EXPECT_THAT(printed_lines(play(game, 1)),
              ElementsAre(HasSubstr("needs the option `.per_player"), "player 1 1 1",
                          "player 2 1 1", "player 3 1 1"));
}

TEST(SdkAsk, AnswersOneArgumentOrABatchOrGivesTheReason) {
  EXPECT_THAT(printed_lines(play(game_of("asking"), 1)),
              ElementsAre("answers a! 2 100000 6 0",
                          AllOf(StartsWith("refused 0 "), HasSubstr("negative \\xff else")),
                          AllOf(HasSubstr("there is none"), HasSubstr("negative")),
                          AllOf(StartsWith("checks 1 "), HasSubstr("too much"))));
}

TEST(SdkAsk, NestedRunsLeaveTheWaitingOneIntact) {
  const Ending ending = play(game_of("nesting"), 1);
  EXPECT_THAT(printed_lines(ending),
              ElementsAre("nested <first!first> before first 12",
                          "nested <second!second> before second 12", "same numbers 1"));
  EXPECT_THAT(labels(ending), ElementsAre("before", "before"));
  EXPECT_THAT(values<std::int32_t>(ending.world(), "test.Number"),
              UnorderedElementsAre(0, 1, 2, 3, 12, 12));
}

TEST(SdkAsk, ViewsOutliveASegmentThatMoves) {
  EXPECT_THAT(printed_lines(play(game_of("growing_answers"), 1)),
              ElementsAre("grown unnamed unnamed ddd"));
}

TEST(SdkAsk, FaultsAreAttributedToTheSystemThatHadThem) {
  const Ending failed = play(game_of("failing_callee"), 1);
  EXPECT_THAT(failed.errors, HasSubstr("broken"));
  EXPECT_THAT(failed.output,
              AllOf(Not(HasSubstr("reached its caller")), Not(HasSubstr("answered 1"))));
  EXPECT_THAT(play(game_of("crash_after_asking"), 1).errors,
              HasSubstr("test.ask crashed at tick 0: SIGABRT"));
}

TEST(SdkTransaction, CommitsAllOrNothingAndReportsUnderItsId) {
  const Ending ending = play(game_of("transactions"), 2);
  const std::vector<std::string> printed = printed_lines(ending);
  ASSERT_THAT(printed, Not(IsEmpty()));
  std::istringstream queued(printed[0]);
  const std::vector<std::string> ids(std::istream_iterator<std::string>(queued), {});
  ASSERT_EQ(std::set(ids.begin(), ids.end()).size(), 5);
  EXPECT_THAT(printed, ElementsAre(StartsWith("queued"), "same numbers 1",
                                   "test.add takes test.Text, but is called with nothing",
                                   HasSubstr("only a manual system can refuse"),
                                   "outcome " + ids[1] + " 0 test.queue  ",
                                   "outcome " + ids[2] + " 1 test.queue test.check over 101",
                                   "outcome " + ids[3] + " 0 test.queue  ",
                                   StartsWith("outcome " + ids[4] + " 2 test.queue nobody.home")));
  EXPECT_EQ(resource<std::int64_t>(ending.world(), "test.Total"), 121);
  EXPECT_THAT(labels(ending), UnorderedElementsAre("kept", "listed", "listed"));
  EXPECT_EQ(printed_lines(play(game_of("transactions"), 2)), printed);
}

TEST(SdkPosts, OfEveryKindReachTheWorld) {
  const Ending ending = Kernel(game_of("posts")).wait();
  const std::vector<std::string> printed = printed_lines(ending);
  ASSERT_THAT(printed, Not(IsEmpty()));
  EXPECT_THAT(printed, AllOf(Contains(HasSubstr("a posted spawn cannot name other entities")),
                             Contains(HasSubstr("has posted and made another")),
                             Contains("pinned x y"), Contains(StartsWith("posted ")).Times(2)));
  EXPECT_EQ(std::set(printed.begin(), printed.end()).size(), printed.size() - 1) << "ids differ";
  EXPECT_THAT(printed, Contains("letter from a run"));
  EXPECT_THAT(labels(ending), ElementsAre("spawned"));
  EXPECT_THAT(values<std::int32_t>(ending.world(), "test.Number"), ElementsAre(8));
  EXPECT_THAT(values<double>(ending.world(), "test.Weight"), ElementsAre(3));
  EXPECT_EQ(entities_with(ending.world(), "test.Odd"), entities_with(ending.world(), "test.Label"));
  EXPECT_EQ(resource<std::int64_t>(ending.world(), "test.Total"), 5);
}

TEST(SdkPosts, FromManyThreadsKeepTheirOrderAndTheirStrings) {
  EXPECT_THAT(printed_lines(Kernel(game_of("many_posts")).wait()), ElementsAre("seen 800"));
}

TEST(SdkOptions, AreTheDefaultsOrWhatTheGameSets) {
  v1::GameSpec game = game_of("options");
  EXPECT_THAT(printed_lines(play(game, 2)),
              ElementsAre("weather 2 clear 2 dry", "weather 2 clear 2 dry"));

  const struct {
    float wind = 9;
    layout::Handle sky = layout::local_handle(0, 5);
    layout::Handle seasons = layout::local_handle(8, 8);
  } weather;
  v1::Values& options = *game.mutable_plugins(0)->mutable_options();
  options.set_data(&weather, sizeof(weather));
  const layout::Handle season = layout::local_handle(0, 3);
  options.set_heap("foggy..." +
                   std::string(reinterpret_cast<const char*>(&season), sizeof(season)));
  EXPECT_THAT(printed_lines(play(game, 2)),
              ElementsAre("weather 9 foggy 1 fog", "weather 9 foggy 1 fog"));
}

TEST(SdkHooks, CarryPrivateStateThroughASave) {
  const TemporaryFolder folder;
  v1::GameSpec game = game_of("hooks");
  game.set_save(folder.path("game.save"));
  EXPECT_THAT(printed_lines(play(game, 3)), ElementsAre("create 0", "start", "dispose 6"));

  game.clear_save();
  game.set_load(folder.path("game.save"));
  EXPECT_THAT(printed_lines(play(game, 1)), ElementsAre("create 3", "dispose 8"));

  game.mutable_plugins(0)->set_environment(0, "SCENARIO=other_state");
  const Ending refused = play(game, 1);
  EXPECT_NE(refused.exit_status, 0);
  EXPECT_THAT(refused.errors, HasSubstr("the saved state is no Boss"));
}

/// Has the game reset in the frame of its tick `tick`.
void add_reset(v1::GameSpec& game, std::uint64_t tick) {
  v1::ScriptedPosts& posts = *game.add_script();
  posts.set_tick(tick);
  posts.add_posts()->mutable_reset();
}

TEST(SdkHooks, ResetKeepsTheProcessAndStartsAgain) {
  v1::GameSpec game = game_of("hooks");
  add_reset(game, 3);
  EXPECT_THAT(printed_lines(play(game, 5)), ElementsAre("create 0", "start", "start", "dispose 4"));
}

TEST(SdkLoop, EveryStepOfTheManualPlaysAlikeAcrossSavesAndResets) {
  const std::vector<std::string> expected{"1 litres", "2 litres", "3 litres", "4 litres",
                                          "5 litres"};
  for (const char* step : {"sdk_rain_1", "sdk_rain_2", "sdk_rain_3"}) {
    SCOPED_TRACE(step);
    const TemporaryFolder folder;
    v1::GameSpec whole = default_game();
    add_plugin(whole, "rain", step);
    EXPECT_EQ(printed_lines(play(whole, 240)), expected);

    v1::GameSpec first = whole;
    first.set_save(folder.path("rain.save"));
    v1::GameSpec second = whole;
    second.set_load(folder.path("rain.save"));
    EXPECT_THAT(printed_lines(play(first, 100)), ElementsAre("1 litres", "2 litres"));
    EXPECT_THAT(printed_lines(play(second, 140)), ElementsAre("3 litres", "4 litres", "5 litres"));

    add_reset(whole, 60);
    EXPECT_THAT(printed_lines(play(whole, 160)), ElementsAre("1 litres", "1 litres", "2 litres"));
  }
}

TEST(SdkSteering, ResetsPausesSavesResumesAndQuits) {
  const TemporaryFolder folder;
  v1::GameSpec game = game_of("steering");
  game.set_directory(folder.path());
  const Ending ending = Kernel(game).wait();
  EXPECT_THAT(printed_lines(ending), ElementsAre("tick 0", "tick 1", "tick 0", "tick 1",
                                                 HasSubstr("a time scale is above 0"), "tick 2"));
  EXPECT_EQ(ending.status().time_scale(), 2);
  EXPECT_TRUE(std::filesystem::exists(folder.path("menu.save")));
}

TEST(SdkScenes, SpawnWithOverridesAndGiveTheirIdsAtOnce) {
  v1::GameSpec game = game_of("scenes");
  v1::SceneSpec& cart = *game.add_scenes();
  cart.set_name("cart");
  for (const char* name : {"body", "", "wheel"}) cart.add_entities(name);
  *cart.mutable_scene()->add_types() = declared_type("test.Number");
  const layout::EntityId entities[] = {layout::make_entity(0, 1), layout::make_entity(1, 1),
                                       layout::make_entity(2, 1)};
  const std::int32_t numbers[] = {1, 2, 3};
  v1::Snapshot::Table& table = *cart.mutable_scene()->add_tables();
  table.set_entities(entities, sizeof(entities));
  table.add_types(0);
  table.add_columns(numbers, sizeof(numbers));

  EXPECT_THAT(printed_lines(play(game, 1)),
              UnorderedElementsAre("known 1 0", HasSubstr(R"("cort"; did you mean "cart"?)"),
                                   HasSubstr(R"("whel"; did you mean "wheel"?)"), "entity -1 0 0",
                                   "entity 7 0 1", "entity 2 0 0", "entity 3 20 0", "entity 1 30 0",
                                   "entity 2 0 0", "entity 3 0 0", "entity -2 40 0"));
}

Ending play_paced(const std::string& name) {
  v1::GameSpec game = game_of(name);
  game.set_paced(true);
  return Kernel(game).wait();
}

TEST(SdkBackend, GivesInputAndTimeAndEndsTheGame) {
  EXPECT_THAT(printed_lines(play_paced("backend")),
              ElementsAre("letter key 1", "frame 1 0.025 0.5", "letter key 2", "frame 3 0.025 0",
                          "letter key 3", "frame 4 0.025 0.5"));
}

TEST(SdkBackend, AStepOfOneTickGivesOneTickInEveryFrame) {
  const Ending ending = play_paced("exact_steps");
  EXPECT_THAT(printed_lines(ending), IsEmpty());
  EXPECT_EQ(ending.status().tick(), 200);
}

TEST(SdkBackend, MeasuresTimeUnlessItIsGiven) {
  const Ending ending = play_paced("measured_frames");
  EXPECT_THAT(printed_lines(ending), IsEmpty());
  EXPECT_GE(ending.status().tick(), 3);
}

TEST(SdkBackend, AnswersRunsWhileItHoldsAFrameBack) {
  const TemporaryFolder folder;
  v1::GameSpec game = game_of("held_frame");
  game.set_paced(true);
  Kernel kernel(game);
  kernel.wait_for_output("asked");
  EXPECT_EQ(kernel.control().save(folder.path("held.save")), 0);
  EXPECT_THAT(printed_lines(kernel.stop()), ElementsAre("asked"));
}

TEST(SdkDeclarations, ThatAreInvalidAreExplained) {
  const std::pair<const char*, const char*> errors[] = {
      {"no_rate", "test.s: holm::Fixed(0) is out of range"},
      {"no_players", "test.s: per_player needs the package `player`"},
      {"manual_handler", "test.s: a handler cannot be manual"},
      {"argument_without_manual", "test.s: only a manual system takes or returns a message"},
      {"wrong_answer", "test.shout answers test.Text, but is asked for nothing"}};
  for (const auto& [name, message] : errors) {
    const Ending ending = play(game_of(name), 1);
    EXPECT_EQ(ending.exit_status, 1) << name;
    EXPECT_THAT(ending.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace holm::harness
