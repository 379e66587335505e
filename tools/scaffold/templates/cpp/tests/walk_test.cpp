// `holm test` builds and runs the files in this folder.
#include <gtest/gtest.h>

#include <deps/my-plugin.hpp>
#include <holm/testing.hpp>

using deps::my_plugin::Walker;

TEST(Walk, GoesFurtherAtAHigherSpeed) {
  holm::TestGame game({"walk"});
  const holm::Entity slow = game.spawn(Walker{.speed = 1});
  const holm::Entity fast = game.spawn(Walker{.speed = 2});
  game.step(10);
  EXPECT_GT(game.get<Walker>(fast).distance, game.get<Walker>(slow).distance);
}
