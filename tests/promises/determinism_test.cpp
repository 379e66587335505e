// The same inputs give the same world, whatever the timing and whatever is killed.
#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using harness::entities_with;
using std::chrono::steady_clock;

const std::vector<std::string> kColony{"colony", "wind", "scribe"};
constexpr std::uint64_t kShortGame = 60;

void expect_same_world(const Ending& actual, const Ending& expected) {
  EXPECT_EQ(actual.exit_status, 0) << actual.errors;
  EXPECT_EQ(actual.status().tick(), expected.status().tick());
  EXPECT_EQ(actual.hash(), expected.hash());
  for (const char* type : {"colony.Life", "wind.Leaf", "scribe.Mourning"}) {
    EXPECT_FALSE(entities_with(expected.world(), type).empty()) << type;
    EXPECT_EQ(entities_with(actual.world(), type), entities_with(expected.world(), type)) << type;
  }
}

TEST(Determinism, TheSeedDecidesTheWorld) {
  RiggedGame game(kColony);
  const Ending first = game.play(kShortGame);
  expect_same_world(game.play(kShortGame), first);
  game.spec.set_seed(1);
  const Ending reseeded = game.play(kShortGame);
  EXPECT_EQ(reseeded.exit_status, 0);
  EXPECT_NE(reseeded.hash(), first.hash());
}

TEST(Determinism, ConnectionOrderReplyDelaysAndJobsDoNotMatter) {
  const Ending expected = RiggedGame(kColony).play(kShortGame);
  for (const std::uint32_t jobs : {0, 1, 2}) {
    SCOPED_TRACE("jobs " + std::to_string(jobs));
    RiggedGame game(kColony);
    game.spec.set_jobs(jobs);
    // Each starts only once the one before has, in another order for each number of jobs.
    for (std::size_t place = 0; place < kColony.size(); ++place) {
      const auto at = [&](std::size_t nth) { return kColony[(jobs + (2 * nth)) % kColony.size()]; };
      game.plugin(at(place)).add_environment("JITTER=" + std::to_string(1 + place + (3 * jobs)));
      if (place == 0) continue;
      game.wrap(at(place), "until [ -e \"$TRAPS/" + at(place - 1) +
                               ".launches\" ]; do sleep 0.01; done; sleep 0.05; exec \"$0\"");
    }
    expect_same_world(game.play(kShortGame), expected);
  }
}

TEST(Determinism, TwoRunsOfOneWaveMayBothFail) {
  const RiggedGame game(kColony);
  game.set_trap({"colony.age", 20}, "kill", 2);
  game.set_trap({"wind.blow", 20}, "kill", 2);
  const Ending ending = game.play(kShortGame);

  EXPECT_EQ(ending.plugin("colony").restarts(), 2U);
  EXPECT_EQ(ending.plugin("wind").restarts(), 2U);
  expect_same_world(ending, RiggedGame(kColony).play(kShortGame));
}

struct Comparison {
  Ending calm;
  Ending killed;
};

// The test kills from outside, at any instruction: once in each round, and twice in every fifth.
// The gate keeps the game from outrunning it, and begins each round with quiet ticks, so that no
// run meets more than the two kills of one round.
Comparison kill_at_random(const std::vector<std::string>& victims, int rounds) {
  constexpr int kRoundsPerSecondKill = 5;
  constexpr int kTicksBeforeKill = 5;
  constexpr int kTicksBeforeSecondKill = 4;
  constexpr int kQuietTicks = 3;
  constexpr std::chrono::milliseconds kRestart{25};
  const int ticks = rounds * (kTicksBeforeKill + kTicksBeforeSecondKill + kQuietTicks);
  std::vector<std::string> packages{"gate"};
  packages.insert(packages.end(), victims.begin(), victims.end());

  RiggedGame calm(packages);
  const Gate open(calm);
  open.allow(ticks);
  const auto began = steady_clock::now();
  const Ending expected = calm.play(ticks);
  const auto tick_time = (steady_clock::now() - began) / ticks;
  EXPECT_EQ(expected.exit_status, 0) << expected.errors;

  RiggedGame game(packages);
  const Gate gate(game);
  game.spec.set_ticks(ticks);
  harness::Kernel kernel(game.spec);
  std::mt19937 random(2024);
  const auto kill_within = [&](const std::string& victim, steady_clock::duration time) {
    const std::vector<pid_t> launches = game.launches(victim);
    std::this_thread::sleep_for(time * std::uniform_real_distribution()(random));
    ASSERT_EQ(::kill(launches.back(), SIGKILL), 0);
    kernel.wait_until([&] { return game.launches(victim).size() > launches.size(); }, "a restart");
  };

  for (int round = 0; round < rounds; ++round) {
    const std::string& victim = victims[random() % victims.size()];
    gate.allow(kQuietTicks);
    kernel.wait_until([&] { return gate.is_used_up(); }, "the quiet ticks");
    gate.allow(kTicksBeforeKill);
    kill_within(victim, tick_time * kTicksBeforeKill);
    gate.allow(kTicksBeforeSecondKill);
    // Never in the last round, whose game may be over by now.
    if (round % kRoundsPerSecondKill == 0) kill_within(victim, kRestart);
  }
  const Ending ending = kernel.wait();

  std::uint64_t restarts = 0;
  for (const v1::PluginStatus& plugin : ending.status().plugins()) restarts += plugin.restarts();
  EXPECT_EQ(restarts, rounds + (rounds / kRoundsPerSecondKill));
  EXPECT_GT(occurrences(ending.errors, "rolled back"), 0U);
  EXPECT_GT(occurrences(ending.errors, "between runs"), 0U);
  return {expected, ending};
}

TEST(Determinism, ThreeHundredKillsAtRandomMomentsChangeNothing) {
  const auto [calm, killed] = kill_at_random(kColony, 250);
  expect_same_world(killed, calm);
  RecordProperty("kills_in_a_run", static_cast<int>(occurrences(killed.errors, "rolled back")));
  RecordProperty("kills_in_a_start", static_cast<int>(occurrences(killed.errors, "did not start")));
}

TEST(Determinism, KillsAtRandomMomentsAmongQuestionsAndTransactionsChangeNothing) {
  const auto [calm, killed] = kill_at_random({"tally", "wallet", "bag", "shop"}, 25);
  EXPECT_EQ(killed.exit_status, 0) << killed.errors;
  EXPECT_EQ(killed.hash(), calm.hash()) << killed.errors;
}

}  // namespace
}  // namespace holm::promises
