// plugins/bounce/tests/bounce_test.cpp
#include <gtest/gtest.h>

#include <deps/bounce.hpp>
#include <deps/motion.hpp>
#include <holm/testing.hpp>

TEST(Floor, ReportsWhatIsBelowIt) {
  holm::TestGame game{"floor"};
  const holm::Entity low = game.spawn(deps::motion::Position{0, -1});
  game.spawn(deps::motion::Position{0, 1});
  game.step();

  const auto fell = game.events<deps::bounce::Fell>();
  ASSERT_EQ(fell.size(), 1);
  EXPECT_EQ(fell[0].who, low);
  EXPECT_TRUE(game.alive(low));  // The handler "remove" did not run.
}
