// What would be lost needs a hook, in a swap and in a load alike.
#include "tests/promises/herd.hpp"
#include "tests/promises/panel.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using harness::Kernel;
using harness::text;
using testing::AllOf;
using testing::HasSubstr;

enum class Way { kSwap, kLoad };

// Three ticks of the first build, and one of another.
class Migration : public testing::TestWithParam<Way> {
 protected:
  /// Its `errors` end with why the build was refused, if it was.
  Ending go_on_with(int build, const std::string& hooks = "") {
    v1::GameSpec next = with_build(game_.spec, build, hooks);
    if (GetParam() == Way::kLoad) {
      game_.spec.set_save("herd.save");
      EXPECT_EQ(game_.play(3).exit_status, 0);
      next.set_load("herd.save");
      return harness::play(next, 1);
    }
    game_.spec.set_paused(true);
    Kernel kernel(game_.spec);
    kernel.control().step(3);
    const std::string hash = kernel.control().status().hash();
    const harness::ControlError error = error_of([&] { kernel.control().swap(next); });
    if (error.code == 0) kernel.control().step(1);
    Ending ending = kernel.stop();
    if (error.code == 0) return ending;
    EXPECT_EQ(ending.hash(), hash);
    ending.errors += error.what();
    ending.exit_status = 1;
    return ending;
  }

  // More rows than one run of a hook takes.
  RiggedGame game_{{"herd"}, {"ROWS=100000"}};
};

TEST_P(Migration, NeedsNoHookWhereNothingIsLost) {
  const Ending ending = go_on_with(2);
  const auto cattle = harness::values<herd::second::Cattle>(ending.world(), "herd.Cattle");
  ASSERT_EQ(cattle.size(), 100000);
  EXPECT_EQ(cattle.back().years, 7);
  EXPECT_EQ(cattle.back().steps, 4);
  EXPECT_EQ(diary_of(ending.world()).remembered, 4);
}

TEST_P(Migration, IsRefusedWithEveryLossNamed) {
  const Ending ending = go_on_with(3);
  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_THAT(ending.errors, AllOf(HasSubstr("herd.Cow.age is gone"),
                                   HasSubstr("herd.Cow.mood is gone"), HasSubstr("migrate hook")));
}

TEST_P(Migration, GivesDefaultsWhereAHookAcceptsTheLoss) {
  const Ending ending = go_on_with(3, "accept");
  const auto cows = harness::values<herd::third::Cow>(ending.world(), "herd.Cow");
  EXPECT_EQ(cows.at(0).months, 1);
  EXPECT_EQ(text(ending.world(), cows[0].name), "Bess");
}

TEST_P(Migration, PrefersTheHookForTheStoredLayoutAndRepeatsItAfterACrash) {
  game_.set_trap({"herd.migrate"}, "segfault", 2);
  const Ending ending = go_on_with(3, "accept, convert");
  const auto cows = harness::values<herd::third::Cow>(ending.world(), "herd.Cow");
  ASSERT_EQ(cows.size(), 100000);
  EXPECT_EQ(cows[0].months, -36);
  EXPECT_EQ(text(ending.world(), cows[0].name), "Bess the wild");
  EXPECT_EQ(std::ranges::count(cows, 84, &herd::third::Cow::months), 99999);
  EXPECT_EQ(cows.back().steps, 4);
  EXPECT_EQ(text(ending.world(), cows.back().name), "Daisy");
}

TEST_P(Migration, IsRefusedIfTheHookKeepsFailing) {
  game_.set_trap({"herd.migrate"}, "exception", RiggedGame::kAlways);
  const Ending ending = go_on_with(3, "convert");
  EXPECT_EQ(ending.exit_status, 1);
  EXPECT_THAT(ending.errors, HasSubstr("herd.Cow was not migrated"));
}

INSTANTIATE_TEST_SUITE_P(Swap, Migration, testing::Values(Way::kSwap));
INSTANTIATE_TEST_SUITE_P(Load, Migration, testing::Values(Way::kLoad));

TEST(Swap, WithoutScenesMigratesThoseThatTheGameHas) {
  RiggedGame game({"herd"});
  *game.spec.mutable_scene() = game.play(5).world();
  game.spec.set_paused(true);
  Kernel kernel(game.spec);
  game.spec.clear_scene();
  kernel.control().swap(with_build(game.spec, 2));
  kernel.control().post(post_reset());

  const v1::Snapshot world = kernel.control().query();
  const auto cattle = harness::values<herd::second::Cattle>(world, "herd.Cattle");
  ASSERT_EQ(cattle.size(), 2);
  EXPECT_EQ(cattle[0].steps, 5);
  EXPECT_EQ(cattle[0].weight, 500);
  EXPECT_EQ(text(world, cattle[0].name), "Bess");
}

}  // namespace
}  // namespace holm::promises
