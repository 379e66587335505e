// The SDK's features, each through a real plugin on the real kernel.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "holm/layout/random.hpp"
#include "tests/plugin-sdk/run_program.hpp"
#include "tests/plugin-sdk/scenario_game.hpp"

namespace holm::harness {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

Ending play_successfully(const std::string& name, std::uint64_t ticks) {
  Ending ending = play(scenario(name), ticks);
  EXPECT_EQ(ending.exit_status, 0) << ending.errors << ending.output;
  return ending;
}

std::vector<std::string> printed_lines(const std::string& name, std::uint64_t ticks) {
  return lines(play_successfully(name, ticks));
}

std::vector<std::int32_t> numbers(const Ending& ending) {
  return values<std::int32_t>(ending.world(), "test.Number");
}

std::string one_line(const google::protobuf::Message& message) {
  return message.ShortDebugString();
}

TEST(SdkDeclarations, SystemsFollowFromParametersAndOptions) {
  const v1::Declarations declared = declarations_of(scenario("declarations")).at(0);
  ASSERT_EQ(declared.systems_size(), 4);
  EXPECT_EQ(declared.language(), "C++");
  EXPECT_EQ(one_line(declared.systems(0)),
            R"(name: "first" trigger: TRIGGER_FIXED stage: "ai" before: "second" queries { )"
            R"(terms { type: "test.Number" access: ACCESS_WRITE filter: FILTER_CHANGED } )"
            R"(terms { type: "test.Odd" access: ACCESS_WITHOUT } )"
            R"(terms { type: "test.Weight" access: ACCESS_READ optional: true } } )"
            R"(resources { type: "test.Total" access: ACCESS_READ } sends: "test.Bell" )"
            R"(removals: "test.Odd" attributes { name: "cost" value: "high" })");
  EXPECT_EQ(one_line(declared.systems(1)),
            R"(name: "second" trigger: TRIGGER_FIXED after: "test.first" )"
            R"(resources { type: "test.Total" access: ACCESS_WRITE } receives: "test.Bell" )"
            R"(commands: true event_only: true)");
  EXPECT_EQ(one_line(declared.systems(2)), R"(name: "start" trigger: TRIGGER_START)");
  EXPECT_EQ(declared.systems(3).name(), "start-2");
}

TEST(SdkDeclarations, TypesComeOnceEachWithTheirLabels) {
  const v1::Declarations declared = declarations_of(scenario("declarations")).at(0);
  std::vector<std::string> names;
  for (const v1::Type& type : declared.types()) names.push_back(type.name());
  ASSERT_THAT(names, ElementsAre("test.Bell", "test.Everything", "test.Label", "test.Letter",
                                 "test.Number", "test.Odd", "test.Total", "test.Weight"));
  EXPECT_THAT(one_line(declared.types(1)),
              AllOf(HasSubstr(R"(name: "test.Door_State")"),
                    HasSubstr(R"(name: "test.Lamp_State")"), HasSubstr(R"(name: "test.Stop")")));
  EXPECT_EQ(declared.types(5).shape().size(), 0);
  EXPECT_TRUE(declared.types(6).transient());
  EXPECT_FALSE(declared.types(7).transient());
  EXPECT_THAT(one_line(declared.types(7)),
              AllOf(HasSubstr(R"(attributes { name: "unit" value: "kg" })"),
                    testing::EndsWith(R"(} attributes { name: "physical" } )"
                                      R"(attributes { name: "replicated" value: "slowly" })")));
}

TEST(SdkDeclarations, AreTheSameAtEveryStartWithZeroPadding) {
  v1::GameSpec game = scenario("declarations");
  const v1::Declarations first = declarations_of(game).at(0);
  game.mutable_plugins(0)->add_environment("MALLOC_PERTURB_=165");
  EXPECT_EQ(declarations_of(game).at(0).SerializeAsString(), first.SerializeAsString());
  EXPECT_EQ(first.types(1).default_value().data().substr(0, 8), std::string("\1\0\0\0\0\0\0\0", 8));
}

TEST(SdkContext, GivesTheTickTheStepAndTheRunsNumbers) {
  v1::GameSpec game = scenario("context");
  game.set_seed(5);
  game.set_tick_rate(50);
  const auto drawn = [](std::uint64_t runs) {
    return std::to_string(layout::Random(layout::run_state(5, "test.draw", runs)).next());
  };
  EXPECT_THAT(lines(play(game, 2)),
              ElementsAre("start 0", "tick 0 0.02 " + drawn(0), "tick 1 0.02 " + drawn(1)));
}

TEST(SdkQuery, FiltersChooseTheRows) {
  EXPECT_THAT(printed_lines("filters", 1), ElementsAre("all 10 45", "odd 5 25", "even 5 20",
                                                       "everyone 10", "optional 10 180 5"));
}

TEST(SdkQuery, ChunksCoverEveryRowOnce) {
  const Ending ending = play_successfully("chunks", 1);
  EXPECT_THAT(lines(ending), ElementsAre("rows 100000 misplaced 0"));
  std::vector<std::int32_t> expected;
  expected.reserve(100'000);
  for (int i = 0; i < 100'000; ++i) expected.push_back(i % 3 == 0 ? 11 * i : i);
  EXPECT_EQ(numbers(ending), expected);
}

TEST(SdkQuery, GetFindsOnlyLivingMatches) {
  const Ending ending = play_successfully("look_up", 1);
  EXPECT_THAT(lines(ending),
              ElementsAre("alive 1 weight 70", "alive 1 weight -1", "alive 0 weight -1",
                          "alive 0 weight -1", "alive 0 weight -1"));
  EXPECT_THAT(numbers(ending), ElementsAre(70, 2));
}

TEST(SdkQuery, AddedAndChangedHoldInEveryWayOfLooking) {
  EXPECT_THAT(printed_lines("changes", 4),
              ElementsAre("changed 501 675750", "added 0 0", "found 501 501",  //
                          "changed 1 7", "added 1 7", "found 1 1",             //
                          "changed 0 0", "added 0 0", "found 0 0"));
}

TEST(SdkQuery, ParEachGivesTheWorldThatEachDoes) {
  const Ending serial = play_successfully("serial_shuffle", 3);
  EXPECT_EQ(play_successfully("parallel_shuffle", 3).hash(), serial.hash());
  EXPECT_NE(play_successfully("parallel_shuffle", 2).hash(), serial.hash());
}

TEST(SdkQuery, ParEachRefusesWhatDependsOnTiming) {
  EXPECT_THAT(printed_lines("parallel_refusals", 1),
              ElementsAre(HasSubstr("par_each cannot use holm::Commands"),
                          HasSubstr("par_each cannot use holm::Commands"),
                          HasSubstr("par_each cannot use a holm::Writer"),
                          HasSubstr("par_each cannot use a query that writes"),
                          HasSubstr("par_each changed ctx.rng()"),
                          HasSubstr("par_each changed test.Total"), "allowed", "same exception 1"));
}

TEST(SdkUntypedQuery, FindsTypesByAttribute) {
  EXPECT_THAT(printed_lines("by_attribute", 1),
              ElementsAre("sum test.Number value - 4 6", "sum test.Weight kilograms kg 2 30"));
}

TEST(SdkUntypedQuery, ReadsAndWritesEveryKindOfField) {
  EXPECT_THAT(
      printed_lines("untyped_fields", 1),
      ElementsAre("read 1 -8 4000000000 1.84467e+19 0.1 broken 3 Seven 3 0",
                  "256 does not fit the field", HasSubstr("does not fit the field"),
                  "the value is a string, not a number", "test.Door_State has no value \"ajar\"",
                  "no field \"grams\"; the value has: kilograms", "no element 2 among 2",
                  HasSubstr("read-only"), HasSubstr("absent"), "no term 3 in a query of 3",
                  "typed 0 -300 -32 9 2.5 1 1 edited first second"));
}

TEST(SdkCommands, ApplyInTheOrderGiven) {
  const Ending ending = play_successfully("command_order", 1);
  EXPECT_THAT(numbers(ending), UnorderedElementsAre(1, 10, 11, 20, 21));
  EXPECT_THAT(values<double>(ending.world(), "test.Weight"), UnorderedElementsAre(2, 1.5, 1.5));
  EXPECT_EQ(entities_with(ending.world(), "test.Odd").size(), 2);
  EXPECT_EQ(ending.status().entities(), 6);
  EXPECT_EQ(ending.status().dropped_commands(), 1);
}

TEST(SdkCommands, SpawnReturnsTheFinalId) {
  EXPECT_THAT(printed_lines("spawn_ids", 3),
              AllOf(testing::SizeIs(3), testing::Each("right 2000 of 2000")));
}

TEST(SdkCommands, SetReplaceAndClearParents) {
  const Ending ending = play_successfully("parents", 1);
  EXPECT_THAT(lines(ending), UnorderedElementsAre("child 2 of 0", "child 3 of 1"));
  EXPECT_THAT(numbers(ending), ElementsAre(1, 3, 4));
}

TEST(SdkEvents, ReachHandlersAndReadersOnce) {
  EXPECT_THAT(printed_lines("events", 3),
              ElementsAre("bells 0 total 100", "letter one at 1", "letter two at 1",
                          "bells 3 total 106", "bells 0 total 106"));
}

TEST(SdkEvents, RemovalsIncludeDespawns) {
  EXPECT_THAT(printed_lines("removals", 2),
              UnorderedElementsAre("removed at 0 alive 1", "removed at 0 alive 0"));
}

TEST(SdkStrings, LastFromRunToRunWhereverTheyWereMade) {
  EXPECT_THAT(printed_lines("strings", 4),
              ElementsAre("label unnamed . 0 0 0", "label Ann . 1 1 0",
                          "label made before main /made in/the block. 0 0 1",
                          "label  /the block/made before main. 0 1 0"));
}

TEST(SdkLists, FindElementsByName) {
  EXPECT_THAT(printed_lines("named_elements", 1),
              ElementsAre(HasSubstr("the list has no \"Nine\""), "stops 8 1 1 1 7"));
}

TEST(SdkSegments, FollowGrowthPastTheFirstMapping) {
  EXPECT_THAT(printed_lines("growth", 4),
              ElementsAre("mebibytes 0", "mebibytes 40", "mebibytes 80", "mebibytes 120"));
}

struct Failure {
  const char* scenario;
  int exit_status;
  const char* message;
};

TEST(SdkFailure, ReachesTheKernelWithItsMessage) {
  for (const Failure& failure : {
           Failure{"exception", 3, "the bridge is out"},
           Failure{"binary_exception", 3, "bad byte \\xff"},
           Failure{"odd_exception", 3, "not a std::exception"},
           Failure{"long_string", 3, "67108865 bytes is over the limit of 64 MiB"},
           Failure{"late_system", 3, "\"late\" is declared too late"},
           Failure{"unknown_type", 1, R"(no type "Number"; did you mean "test.Number"?)"},
           Failure{"missing_terms", 1, "test.fail: it takes 1 holm::UntypedQuery, but"},
           Failure{"resource_twice", 1, "the resource test.Total twice"},
       }) {
    const Ending ending = play(scenario(failure.scenario), 1);
    EXPECT_EQ(ending.exit_status, failure.exit_status) << failure.scenario;
    EXPECT_THAT(ending.errors, HasSubstr(failure.message));
  }
}

struct Crash {
  std::string how;
  std::string signal;
  std::string function;
};

TEST(SdkCrash, PrintsTheSystemTickSignalAndStack) {
  for (const Crash& crash : {
           Crash{"null", "SIGSEGV", "misbehave"},
           Crash{"overrun", "SIGBUS", "misbehave"},
           Crash{"abort", "SIGABRT", "misbehave"},
           Crash{"illegal", "SIGILL", "misbehave"},
           Crash{"arithmetic", "SIGFPE", "misbehave"},
           Crash{"recursion", "SIGSEGV", "descend"},
           Crash{"parallel", "SIGSEGV", "descend"},
       }) {
    SCOPED_TRACE(crash.how);
    v1::GameSpec game = scenario("crash");
    game.mutable_plugins(0)->add_environment("HOW=" + crash.how);
    const Ending ending = play(game, 3);
    EXPECT_THAT(ending.output, HasSubstr("last words"));
    EXPECT_THAT(
        ending.errors,
        AllOf(HasSubstr("test.fail crashed at tick 2: " + crash.signal),
              ContainsRegex("#[0-9] " + crash.function + "[^\n]* at [^\n]*effects.cpp:[0-9]+"),
              Not(HasSubstr("holm::detail::serve")), Not(HasSubstr("body.hpp"))));
    EXPECT_THAT(ending.errors, ContainsRegex("\nholm: [^\n]*" + crash.signal))
        << "the kernel must see it die by the same signal";
    EXPECT_EQ(ending.plugin("test").skipped_runs(), 1);
  }
}

TEST(SdkClient, SaysWhatIsMissingWhenStartedByHand) {
  const Printed printed = run_program({"env", "-u", "HOLM_SOCKET", plugin_path("sdk_scenarios")});
  EXPECT_EQ(printed.exit_status, 2);
  EXPECT_THAT(printed.text,
              AllOf(HasSubstr("sdk_scenarios is a Holm plugin"), HasSubstr("holm run")));
}

TEST(SdkClient, NamesASocketThatItCannotReach) {
  const TemporaryFolder folder;
  const Printed printed = run_program({"env", "HOLM_SOCKET=" + folder.path("gone"), "HOLM_TOKEN=t",
                                       "HOLM_PACKAGE=test", plugin_path("sdk_scenarios")});
  EXPECT_EQ(printed.exit_status, 1);
  EXPECT_THAT(printed.text, HasSubstr("test cannot reach the game at " + folder.path("gone")));
}

}  // namespace
}  // namespace holm::harness
