// Of a large column, only the rows that a run got by id are committed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using testing::HasSubstr;

struct Score {
  std::uint64_t value;
  layout::Handle note;
};

std::uint64_t total_of(const Ending& ending) {
  std::uint64_t total = 0;
  for (const Score& score : harness::values<Score>(ending.world(), "scorer.Score"))
    total += score.value;
  return total;
}

TEST(WrittenRows, OutliveALaterCrashWithTheirStringsAndTheirMarks) {
  const RiggedGame game({"scorer"});
  game.set_trap({"scorer.score", 5}, "kill");
  const Ending ending = game.play(8);

  EXPECT_EQ(total_of(ending), 800U);
  EXPECT_EQ(
      harness::text(ending.world(), harness::values<Score>(ending.world(), "scorer.Score")[0].note),
      "8");
  // All are new in the first tick.
  EXPECT_EQ(harness::resource<std::uint64_t>(ending.world(), "scorer.Changes"), 100'700U);
  EXPECT_EQ(ending.hash(), undisturbed_hash(game, 8));
}

TEST(WrittenRows, ThoseThatAnotherThreadGetsAreKeptToo) {
  const RiggedGame game({"scorer"});
  game.set_trap({"scorer.pick", 2}, "use_a_thread");
  game.set_trap({"scorer.score", 3}, "kill");
  EXPECT_EQ(total_of(game.play(4)), 400U);
}

TEST(WrittenRows, AnOverrunIntoOtherRowsIsUndoneWithOrWithoutACrash) {
  for (const bool crashes : {false, true}) {
    const RiggedGame game({"scorer"});
    game.set_trap({"scorer.pick", 2}, "overrun");
    if (crashes) game.set_trap({"scorer.score", 2}, "kill");
    const Ending ending = game.play(4);
    EXPECT_EQ(total_of(ending), 400U);
    if (!crashes) {
      EXPECT_THAT(ending.errors, HasSubstr("writes to a row of scorer.Score that it did not get"));
    }
  }
}

}  // namespace
}  // namespace holm::promises
