#include "kernel/schedule/system.hpp"

#include <gmock/gmock.h>

#include "kernel/schedule/clock.hpp"
#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string refusal(std::vector<Query> queries) {
  const System system{.name = "a.b", .queries = std::move(queries)};
  return std::string(validate(system, sample_registry()).message());
}

TEST(System, MayNotReachAValueTwiceAndWriteIt) {
  const Term read{kPosition, Access::kRead};
  const Term write{kPosition, Access::kWrite};
  const Term with{kTag, Access::kWith};
  const Term without{kTag, Access::kWithout};
  const Term maybe{kTag, Access::kRead, true};
  EXPECT_EQ(refusal({{read}, {read}}), "");
  EXPECT_EQ(refusal({{write, with}, {write, without}}), "");
  EXPECT_EQ(refusal({{write, {kPosition, Access::kWith, false, Filter::kChanged}}}), "");
  EXPECT_THAT(refusal({{read, write}}), HasSubstr("test.Position twice"));
  EXPECT_THAT(refusal({{read, with}, {write}}), HasSubstr("test.Position twice"));
  EXPECT_THAT(refusal({{write, maybe}, {write, without}}), HasSubstr("test.Position twice"));
  EXPECT_THAT(refusal({{with, without}}), HasSubstr("excludes what it requires"));
  EXPECT_THAT(refusal({{{kParent, Access::kWrite}}}), HasSubstr("with a command"));
}

TEST(System, HooksOtherThanStartOnlyRead) {
  const auto refusal_of = [](Trigger trigger) {
    const System system{.name = "a.b", .trigger = trigger, .commands = true};
    return std::string(validate(system, sample_registry()).message());
  };
  EXPECT_EQ(refusal_of(Trigger::kStart), "");
  for (const Trigger hook :
       {Trigger::kCreate, Trigger::kSave, Trigger::kLoad, Trigger::kReset, Trigger::kDispose}) {
    EXPECT_THAT(refusal_of(hook), HasSubstr("may only read"));
  }
}

TEST(Period, EndsExactlyAsOftenAsItShouldInAnHour) {
  const std::vector<std::pair<Period, int>> periods{
      {{1, 7}, 25'200}, {{1, 30}, 108'000}, {{1, 60}, 216'000}, {{1, 10}, 36'000}, {{7, 2}, 1028}};
  for (const std::uint32_t rate : {60, 144}) {
    for (const auto& [period, expected] : periods) {
      int runs = 0;
      for (std::uint64_t tick = 0; tick < 3600ULL * rate; ++tick)
        runs += period.ends_in(tick, rate) ? 1 : 0;
      EXPECT_EQ(runs, expected) << period.seconds() << " s at " << rate << " Hz";
    }
  }
}

TEST(Clock, ScalesTimeAfterCappingIt) {
  Clock clock(100);
  EXPECT_EQ(clock.advance(100ms, 0.5), 5);
  EXPECT_EQ(clock.advance(100ms, 10), 100);
  EXPECT_EQ(clock.until_next_tick(0.25), 40ms);
  EXPECT_EQ(clock.dropped(), 0ns);
}

TEST(Clock, DoesNotDriftInAnHour) {
  Clock clock(60);
  std::uint64_t ticks = 0;
  for (int frame = 0; frame < 3600 * 125; ++frame) ticks += clock.advance(8ms);
  EXPECT_EQ(ticks, 3600 * 60);
  EXPECT_EQ(clock.advance(clock.until_next_tick() - 1ns), 0);
  EXPECT_EQ(clock.advance(1ns), 1);
}

TEST(Clock, CapsCatchingUpAndCountsTheRest) {
  Clock clock(100);
  EXPECT_EQ(clock.advance(1h), 26);
  EXPECT_EQ(clock.dropped(), 1h - 260ms);
}

}  // namespace
}  // namespace holm::ecs
