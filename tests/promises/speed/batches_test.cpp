// Sending runs in batches changes neither the world nor who is blamed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using testing::HasSubstr;
using Laps = std::array<std::uint64_t, 4>;

constexpr std::uint64_t kRelayTicks = 12;
constexpr std::uint64_t kBatchedTick = 8;

Laps laps_of(const Ending& ending) { return harness::resource<Laps>(ending.world(), "relay.Laps"); }

TEST(Batches, ACrashIsBlamedOnItsOwnRunAndUndoesThoseBefore) {
  const RiggedGame game({"relay"});
  game.set_trap({"relay.input", kBatchedTick}, "count", 0);
  game.set_trap({"relay.combat", kBatchedTick}, "kill");
  const Ending ending = game.play(kRelayTicks);

  EXPECT_EQ(game.visits({"relay.input", kBatchedTick}).size(), 2U);
  EXPECT_THAT(ending.errors, HasSubstr("relay.combat at tick 8 was killed by SIGKILL"));
  EXPECT_EQ(laps_of(ending), (Laps{12, 12, 12, 12}));
  EXPECT_EQ(ending.exit_status, 0);
}

TEST(Batches, ARunThatKeepsFailingGetsThreeAttemptsAndIsSkippedAlone) {
  RiggedGame game({"relay"});
  game.spec.set_capsules("capsules");
  game.set_trap({"relay.combat", kBatchedTick}, "exception", RiggedGame::kAlways);
  const Ending ending = game.play(kRelayTicks);

  EXPECT_EQ(game.visits({"relay.combat", kBatchedTick}).size(), 3U);
  EXPECT_EQ(laps_of(ending), (Laps{12, 12, 11, 12}));
  EXPECT_TRUE(game.folder.has("capsules/relay.combat-8.capsule")) << ending.errors;
}

TEST(Batches, EachRunHasADeadlineOfItsOwn) {
  RiggedGame game({"relay"});
  game.spec.mutable_faults()->set_deadline_seconds(1.5);
  for (const char* point : {"relay.input", "relay.movement", "relay.combat"})
    game.set_trap({point, kBatchedTick}, "dawdle");
  game.set_trap({"relay.ai", kBatchedTick + 1}, "hang");
  const Ending ending = game.play(kRelayTicks);

  EXPECT_EQ(occurrences(ending.errors, "passed its deadline"), 1U) << ending.errors;
  EXPECT_THAT(ending.errors, HasSubstr("relay.ai at tick 9 passed its deadline"));
  EXPECT_EQ(laps_of(ending), (Laps{12, 12, 12, 12}));
}

TEST(Batches, WithoutRollbackTheRunsBeforeACrashAreNotRepeated) {
  RiggedGame game({"relay"});
  game.spec.mutable_faults()->set_no_rollback(true);
  game.set_trap({"relay.combat", kBatchedTick}, "kill");
  EXPECT_EQ(laps_of(game.play(kRelayTicks)), (Laps{12, 12, 13, 12}));
}

TEST(Batches, RandomGamesEndAsTheyDoWithEachRunAlone) {
  constexpr std::uint64_t kTicks = 60;
  const std::vector<std::string> packages{"mixer0", "mixer1", "mixer2"};
  const char* const given = std::getenv("HOLM_TEST_SEED");
  const std::uint64_t first = given == nullptr ? 0 : std::stoull(given) * 100;
  for (std::uint64_t seed = first; seed < first + 20; ++seed) {
    const std::string setting = "SEED=" + std::to_string(seed);
    SCOPED_TRACE(setting);
    const Ending alone = RiggedGame(packages, {setting, "ALONE=1"}).play(kTicks);
    ASSERT_EQ(alone.exit_status, 0) << alone.errors;

    RiggedGame game(packages, {setting});
    game.spec.set_jobs(seed % 3);
    for (std::uint64_t nth = 0; nth < packages.size(); ++nth)
      game.set_trap({packages[nth] + ".flip", 10 + (nth * seed % 40)}, "kill",
                    1 + static_cast<int>(seed % 2));
    const Ending batched = game.play(kTicks);
    EXPECT_EQ(batched.exit_status, 0) << batched.errors;
    EXPECT_EQ(batched.hash(), alone.hash());
  }
}

}  // namespace
}  // namespace holm::promises
