// Rates, frames, catch-up, pauses and run conditions.
#include "tests/promises/driven_game.hpp"
#include "tests/promises/expectations.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using namespace std::chrono_literals;
using harness::Ending;
using harness::Kernel;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr auto kTick = DrivenGame::kTick;

class Rates : public testing::TestWithParam<std::uint32_t> {
 protected:
  static clockwork::Runs play(std::uint64_t seconds, const std::vector<std::string>& environment) {
    RiggedGame game({"rates"}, environment);
    game.spec.set_tick_rate(GetParam());
    const Ending ending = game.play(seconds * GetParam());
    EXPECT_EQ(ending.exit_status, 0) << ending.errors;
    return harness::resource<clockwork::Runs>(ending.world(), "rates.Runs");
  }
};

TEST_P(Rates, AreExactOverAMinute) {
  const clockwork::Runs runs = play(60, {});
  EXPECT_THAT(runs.counts, ElementsAre(7 * 60, 10 * 60, 30 * 60, 60 * 60));
  EXPECT_THAT(runs.seconds, testing::Each(DoubleNear(60, 1e-4)));
}

// holm_bench plays the hour with all four, which takes a million runs.
TEST_P(Rates, AreExactOverAnHour) {
  EXPECT_THAT(play(3600, {"SLOW_ONLY=1"}).counts, ElementsAre(7 * 3600, 10 * 3600, 0, 0));
}

INSTANTIATE_TEST_SUITE_P(Time, Rates, testing::Values(60, 144), testing::PrintToStringParamName());

TEST(Time, EachReaderSeesEachEventOnceInFramesOfZeroOneAndFiveTicks) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  Log keys;
  std::int64_t ticks = 0;
  for (const int length : {0, 0, 1, 5, 0, 5, 1, 0, 0, 1, 5, 1, 1}) {
    const auto key = static_cast<std::int64_t>(keys.size() + 1);
    game.frame(length * kTick, {post_key(key), post_key(-key)});
    keys.insert(keys.end(), {key, -key});
    ticks += length;

    EXPECT_EQ(game.tick(), ticks);
    const v1::Snapshot world = game.control().query();
    EXPECT_EQ(log_of(world, kEveryFrame), keys);
    EXPECT_EQ(log_of(world, kFrameWatcher), turns(ticks));
    EXPECT_EQ(log_of(world, kEveryTick) == keys, length > 0);
  }
  const Ending ending = game.finish();

  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  for (const Listener listener : {kEveryTick, kEveryTenthTick, kEveryFrame, kOnEvent})
    EXPECT_EQ(log_of(ending.world(), listener), keys) << listener;
  EXPECT_EQ(ending.status().lost_events(), 0U);
}

TEST(Time, AReaderBeforeTheWriterOrInEveryTenthTickSeesEachChange) {
  const Ending ending = RiggedGame({"panel"}).play(50);
  EXPECT_EQ(log_of(ending.world(), kBeforeWriter), turns(49));
  EXPECT_EQ(log_of(ending.world(), kSlowWatcher), turns(50));
}

TEST(Time, FrameSystemsGetTheRealStepAndTheFraction) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  for (const auto& [ticks, fraction] : {std::pair{0, 0.4F}, {0, 0.8F}, {1, 0.2F}}) {
    game.frame(4ms);
    const clockwork::Frames frames = frames_of(game.control().query());
    EXPECT_EQ(game.tick(), ticks);
    EXPECT_FLOAT_EQ(frames.dt, 0.004F);
    EXPECT_FLOAT_EQ(frames.fraction, fraction);
  }
}

TEST(Time, AJumpOfAnHourIsCappedAndTheDroppedTimeReported) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  game.frame(1h);
  // The tick that was coming, and a quarter of a second.
  EXPECT_EQ(game.tick(), 26U);
  game.frame(kTick);
  EXPECT_EQ(game.tick(), 27U);
  const Ending ending = game.finish();

  EXPECT_THAT(ending.status().dropped_seconds(), DoubleNear(3600 - 0.26, 1e-6));
  EXPECT_THAT(ending.errors, testing::HasSubstr("dropped 3599.74 s"));
}

TEST(Time, TicksThatAreAllOverBudgetDoNotMakeFramesEverLonger) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  // Each frame is as long as if every tick of the last had taken three times its budget.
  std::vector<std::int64_t> ticks{1};
  for (int frame = 0; frame < 12; ++frame) {
    const std::uint64_t before = game.tick();
    game.frame(3 * ticks.back() * kTick);
    ticks.push_back(static_cast<std::int64_t>(game.tick() - before));
  }
  const Ending ending = game.finish();

  EXPECT_THAT(ticks, ElementsAre(1, 3, 9, 26, 26, 26, 26, 26, 26, 26, 26, 26, 26));
  EXPECT_THAT(ending.status().dropped_seconds(), DoubleNear(0.01 + (9 * 0.52), 1e-6));
  EXPECT_THAT(occurrences(ending.errors, "fell behind"),
              testing::AllOf(testing::Gt(0), testing::Lt(9)));
}

TEST(Time, TheKernelsOwnClockDropsTimeToo) {
  // A run takes a millisecond on average, and a tick may take half of one.
  RiggedGame game({"keeper", "hoarder"}, {"JITTER=1"});
  game.spec.set_paced(true);
  game.spec.set_tick_rate(2000);
  Kernel kernel(game.spec);
  kernel.wait_for_output("fell behind");
  EXPECT_GT(kernel.stop().status().dropped_seconds(), 0);
}

TEST(Time, APausedGameHasFramesButNoTicksAndDoesNotCatchUp) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  game.frame(2 * kTick);
  EXPECT_EQ(game.control().pause(), 2U);
  game.frame(1h, {post_key(1)});
  const v1::Snapshot paused = game.control().query();
  EXPECT_TRUE(game.control().status().paused());
  EXPECT_EQ(frames_of(paused).paused, 1U);
  EXPECT_THAT(log_of(paused, kEveryFrame), ElementsAre(1));
  EXPECT_THAT(log_of(paused, kEveryTick), IsEmpty());

  EXPECT_EQ(game.control().resume(), 2U);
  game.frame(kTick);
  const Ending ending = game.finish();
  EXPECT_EQ(ending.status().tick(), 3U);
  EXPECT_EQ(ending.status().dropped_seconds(), 0);
  EXPECT_THAT(log_of(ending.world(), kEveryTick), ElementsAre(1));
}

TEST(Time, StepsRunOneTickInEachFrameAndLeaveTheGamePaused) {
  RiggedGame game({"panel"});
  Kernel kernel(game.paced());
  const std::uint64_t start = kernel.control().step(0);
  const std::uint64_t frames = frames_of(kernel.control().query()).count;
  EXPECT_EQ(kernel.control().step(1), start + 1);
  EXPECT_EQ(kernel.control().step(7), start + 8);
  const Ending ending = kernel.stop();

  EXPECT_TRUE(ending.status().paused());
  EXPECT_EQ(frames_of(ending.world()).count, frames + 8);
  EXPECT_EQ(ending.hash(), harness::play(game.spec, start + 8).hash());
}

TEST(Time, TheScaleChangesTheTicksInAFrameAndNotItsStep) {
  RiggedGame rigged({"backend", "panel"});
  DrivenGame game(rigged);
  game.control().set_time_scale(0.25);
  game.frame(8 * kTick);
  EXPECT_EQ(game.tick(), 2U);
  game.control().set_time_scale(100);
  game.frame(kTick);
  EXPECT_EQ(game.tick(), 102U);
  EXPECT_FLOAT_EQ(frames_of(game.control().query()).dt, 0.01F);

  for (const double scale : {0.0, -1.0, 100.5, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_EQ(error_of([&] { game.control().set_time_scale(scale); }).code,
              harness::ControlError::kInvalidArgument);
  }
  EXPECT_EQ(game.control().status().time_scale(), 100);
}

TEST(Time, RunsSteerTheGameOnlyIfTheyCommit) {
  RiggedGame rigged({"backend", "panel"});
  rigged.set_trap({"panel.turn", 0}, "quit_and_die");
  rigged.set_trap({"panel.turn", 1}, "pause");
  rigged.set_trap({"panel.turn", 2}, "hurry");
  DrivenGame game(rigged);
  for (int i = 0; i < 4; ++i) game.frame(kTick);
  EXPECT_EQ(game.tick(), 2U);
  rigged.set_trap({"panel.draw"}, "resume");
  for (int i = 0; i < 3; ++i) game.frame(kTick);
  EXPECT_EQ(game.tick(), 5U);

  const RiggedGame quitting({"panel"});
  quitting.set_trap({"panel.turn", 4}, "quit");
  EXPECT_EQ(quitting.play(100).status().tick(), 5U);
}

TEST(Time, ASystemRunsOnlyWhileItsConditionsHoldAndItsEventsWait) {
  RiggedGame game({"panel"});
  game.spec.set_paused(true);
  Kernel kernel(game.spec);
  std::int64_t key = 0;
  const auto heard_with = [&](const std::string& field, std::uint64_t value) {
    kernel.control().post({post_set("panel.Door", field, value), post_key(++key)});
    kernel.control().step(1);
    return log_of(kernel.control().query(), kGated);
  };

  EXPECT_THAT(heard_with("open", 0), IsEmpty());
  EXPECT_THAT(heard_with("open", 2), ElementsAre(1, 2));
  EXPECT_THAT(heard_with("open", 3), ElementsAre(1, 2));
  EXPECT_THAT(heard_with("open", 1), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(heard_with("jammed", 1), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(heard_with("jammed", 2), ElementsAre(1, 2, 3, 4, 5, 6));
}

}  // namespace
}  // namespace holm::promises
