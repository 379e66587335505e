#include "kernel/schedule/plan.hpp"

#include <gmock/gmock.h>

#include <map>

#include "absl/strings/str_join.h"
#include "tests/kernel/property.hpp"

namespace holm::ecs {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const PlanRules kRules{{{"early", "middle", "late"}, 1}, {{"draw", "show"}, 1}, {"absent"}};
const std::vector<Query> kReads{{{1, Access::kRead}}};
const std::vector<Query> kWrites{{{1, Access::kWrite}}};

// "early: p.a p.b | late: p.c", or the faults.
std::string plan_of(const std::vector<System>& systems, std::vector<Override> overrides = {}) {
  PlanRules rules = kRules;
  rules.overrides = std::move(overrides);
  const absl::StatusOr<Plan> plan = make_plan(systems, rules);
  if (!plan.ok()) return std::string(plan.status().message());
  std::vector<std::string> waves;
  for (const auto* part : {&plan->start, &plan->tick, &plan->frame}) {
    for (const Wave& wave : *part) {
      waves.push_back(wave.stage + ":");
      for (const std::size_t id : wave.systems) waves.back() += " " + systems[id].name;
    }
  }
  return absl::StrJoin(waves, " | ");
}

System handler(const char* name, TypeId receives, std::vector<TypeId> sends = {}) {
  return {.name = name, .receives = {receives}, .sends = std::move(sends), .event_only = true};
}

TEST(Plan, ReadersShareAWaveAndWritersKeepTheirPlace) {
  EXPECT_EQ(plan_of({{.name = "p.a", .queries = kReads},
                     {.name = "p.b", .queries = kReads},
                     {.name = "p.c", .queries = kWrites},
                     {.name = "p.d", .queries = kReads},
                     {.name = "p.e"}}),
            "middle: p.a p.b p.e | middle: p.c | middle: p.d");
}

TEST(Plan, StagesComeFirstThenConstraints) {
  EXPECT_EQ(plan_of({{.name = "p.a", .stage = "late"},
                     {.name = "p.b", .stage = "early", .after = {"p.c", "absent.x"}},
                     {.name = "p.c", .stage = "early"},
                     {.name = "p.s", .trigger = Trigger::kStart},
                     {.name = "q.s", .trigger = Trigger::kStart}}),
            ": p.s | : q.s | early: p.c | early: p.b | late: p.a");
}

TEST(Plan, ASystemWithNoStageTakesTheNearestThatFits) {
  EXPECT_EQ(plan_of({{.name = "p.a", .before = {"p.b"}},
                     {.name = "p.b", .stage = "early"},
                     {.name = "p.c", .stage = "late"},
                     {.name = "p.d", .after = {"p.c"}},
                     {.name = "p.e", .after = {"p.b"}}}),
            "early: p.a | early: p.b | middle: p.e | late: p.c | late: p.d");
}

TEST(Plan, AChainOfEventsResolvesInOneTickAfterTheLastSender) {
  EXPECT_EQ(plan_of({handler("p.third", 2),
                     handler("p.second", 1, {2}),
                     {.name = "p.first", .stage = "early", .sends = {1}},
                     {.name = "p.also", .stage = "late", .sends = {2}}}),
            "early: p.first | early: p.second | late: p.also | late: p.third");
}

TEST(Plan, AHandlerFollowsASenderThatHasNoStage) {
  EXPECT_EQ(plan_of({handler("p.handler", 1), {.name = "p.sender", .sends = {1}}}),
            "middle: p.sender | middle: p.handler");
}

TEST(Plan, InACycleOfEventsTheBackwardOneWaits) {
  EXPECT_EQ(plan_of({handler("p.pong", 2, {1}),
                     handler("p.ping", 1, {2}),
                     {.name = "p.serve", .stage = "early", .sends = {1}}}),
            "early: p.serve | early: p.ping | early: p.pong");
  EXPECT_EQ(plan_of({handler("p.ping", 1, {2}), handler("p.pong", 2, {1, 2})}),
            "middle: p.ping | middle: p.pong");
}

TEST(Plan, ReportsEveryFaultWithItsSystems) {
  EXPECT_THAT(
      plan_of({{.name = "p.a", .stage = "erly"},
               {.name = "p.move", .after = {"p.mvoe"}},
               {.name = "p.c", .before = {"p.d"}},
               {.name = "p.d", .before = {"p.c"}},
               {.name = "p.e", .stage = "early", .after = {"p.f"}},
               {.name = "p.f", .stage = "late"},
               {.name = "p.f"}}),
      AllOf(HasSubstr("p.a: no stage \"erly\"; did you mean \"early\"?"),
            HasSubstr("p.move: no system \"p.mvoe\""), HasSubstr("did you mean \"p.move\"?"),
            HasSubstr("cycle: p.c before p.d before p.c"),
            HasSubstr("p.e (stage early) before p.f (stage late)"),
            HasSubstr("p.f is declared twice")));
}

TEST(Plan, FrameSystemsHaveStagesOfTheirOwn) {
  EXPECT_EQ(plan_of({{.name = "p.a", .trigger = Trigger::kFrame, .after = {"p.c"}},
                     {.name = "p.b", .trigger = Trigger::kFrame, .stage = "draw"},
                     {.name = "p.c"}}),
            "middle: p.c | draw: p.b | show: p.a");
  EXPECT_THAT(plan_of({{.name = "p.a", .stage = "draw"}, {.name = "p.b", .period = Period{1, 61}}}),
              AllOf(HasSubstr("no stage \"draw\" for fixed systems"),
                    HasSubstr("p.b would run more often")));
}

TEST(Plan, AReplacementTakesThePlaceAndTheNameOfItsOriginal) {
  const std::vector<System> systems{{.name = "p.a", .stage = "early", .queries = kWrites},
                                    {.name = "p.b", .stage = "early", .queries = kWrites},
                                    {.name = "p.c", .stage = "early", .after = {"p.a"}},
                                    {.name = "mod.a", .queries = kWrites, .replaces = "p.a"}};
  EXPECT_EQ(plan_of(systems), "early: mod.a | early: p.b p.c");
  EXPECT_EQ(plan_of(systems, {{"mod.a", true}}), "early: p.a | early: p.b p.c");
  EXPECT_EQ(plan_of(systems, {{"p.a", true}}), "early: p.b p.c");

  std::vector<System> two = systems;
  two.push_back({.name = "other.a", .replaces = "p.a"});
  EXPECT_THAT(plan_of(two), HasSubstr("other.a cannot replace p.a: mod.a replaces it too"));
}

TEST(Plan, TheGameMovesSystemsAndDisablingOneKeepsTheOthersInOrder) {
  const std::vector<System> systems{
      {.name = "p.a", .after = {"p.b"}}, {.name = "p.b", .after = {"p.c"}}, {.name = "p.c"}};
  EXPECT_EQ(plan_of(systems, {{"p.b", true}}), "middle: p.c | middle: p.a");
  EXPECT_EQ(
      plan_of(systems, {{.system = "p.a", .stage = "early", .after = std::vector<std::string>{}}}),
      "early: p.a | middle: p.c | middle: p.b");
  EXPECT_EQ(plan_of(systems, {{.system = "p.aa", .disabled = true, .origin = "game.toml:7"}}),
            "game.toml:7: no system \"p.aa\"; did you mean \"p.a\"?");
}

TEST(Plan, WhatACalleeReadsCountsForItsCaller) {
  std::vector<System> systems{{.name = "p.writer", .queries = kWrites},
                              {.name = "p.caller", .asks = {"q.near", "absent.x"}},
                              {.name = "q.near", .trigger = Trigger::kManual, .asks = {"q.far"}},
                              {.name = "q.far", .trigger = Trigger::kManual, .queries = kReads}};
  EXPECT_EQ(plan_of(systems), "middle: p.writer | middle: p.caller");
  systems[3].asks = {"q.near"};
  EXPECT_EQ(plan_of(systems),
            "these systems ask each other in a cycle: q.far asks q.near asks q.far");
  systems[3] = {.name = "q.far", .trigger = Trigger::kManual, .queries = kWrites};
  EXPECT_THAT(plan_of(systems), HasSubstr("q.near cannot ask q.far"));
}

TEST(Plan, NotesConflictsBetweenPackagesThatNothingOrders) {
  const std::vector<System> systems{{.name = "p.a", .queries = kWrites},
                                    {.name = "p.b", .queries = kReads},
                                    {.name = "q.ordered", .after = {"p.a"}, .queries = kReads},
                                    {.name = "q.loose", .queries = kReads}};
  const Plan plan = make_plan(systems, kRules).value();
  ASSERT_EQ(plan.unordered.size(), 1);
  EXPECT_EQ(plan.unordered[0].first, 0);
  EXPECT_EQ(plan.unordered[0].second, 3);
}

std::vector<System> random_systems() {
  std::vector<System> systems(1 + below(12));
  for (std::size_t id = 0; id < systems.size(); ++id) {
    System& system = systems[id];
    system.name = "p.s" + std::to_string(id);
    if (below(2) == 0) system.stage = kRules.tick.names[below(3)];
    if (below(2) == 0) system.queries = {{{TypeId(1 + below(3)), Access(1 + below(2))}}};
    if (below(3) == 0) system.sends = {TypeId(5 + below(2))};
    if (below(3) == 0) system.receives = {TypeId(5 + below(2))};
    if (!system.receives.empty() && below(2) == 0) system.event_only = true;
    if (below(5) == 0) system.after = {"p.s" + std::to_string(below(systems.size()))};
  }
  return systems;
}

TEST(Plan, NeverRunsConflictsTogetherOrBreaksAConstraint) {
  int planned = 0;
  check_property(500, [&] {
    const std::vector<System> systems = random_systems();
    const absl::StatusOr<Plan> plan = make_plan(systems, kRules);
    if (!plan.ok()) return;
    ++planned;
    std::map<std::string, std::size_t> wave_of;
    auto stage = kRules.tick.names.begin();
    for (std::size_t wave = 0; wave < plan->tick.size(); ++wave) {
      stage = std::find(stage, kRules.tick.names.end(), plan->tick[wave].stage);
      RC_ASSERT(stage != kRules.tick.names.end());
      for (const std::size_t id : plan->tick[wave].systems) {
        RC_ASSERT(wave_of.emplace(systems[id].name, wave).second);
        RC_ASSERT(systems[id].stage.empty() || systems[id].stage == *stage);
        for (const std::size_t other : plan->tick[wave].systems) {
          RC_ASSERT(id == other ||
                    !Footprint(systems[id]).conflicts_with(Footprint(systems[other])));
        }
      }
    }
    RC_ASSERT(wave_of.size() == systems.size());
    for (const System& system : systems) {
      for (const std::string& first : system.after)
        RC_ASSERT(wave_of[first] < wave_of[system.name]);
    }
  });
  EXPECT_GT(planned, 200);
}

}  // namespace
}  // namespace holm::ecs
