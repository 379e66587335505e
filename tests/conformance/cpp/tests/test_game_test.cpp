// Every part of <holm/testing.hpp>.
#include <gtest/gtest.h>

#include <deps/conform.hpp>
#include <deps/partner.hpp>
#include <holm/testing.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using namespace deps::conform;

template <class Fn>
std::string error_of(Fn fn) {
  try {
    fn();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(TestGame, RunsOnlyTheNamedSystemsAndOnlyInSteps) {
  holm::TestGame game{"move"};
  const holm::Entity body = game.spawn(Position{1, 2}, Velocity{8, 0}, Everything{});
  EXPECT_EQ(game.get<Position>(body).x, 1);
  game.step(2);
  game.add(body, Boost{4});
  game.step();
  game.remove<Velocity>(body);
  game.step();
  EXPECT_EQ(game.get<Position>(body).x, 7);
  EXPECT_EQ(game.get<Everything>(body).text, "héllo");
  EXPECT_TRUE((game.has<Position, Boost>(body)));
  EXPECT_FALSE((game.has<Position, Velocity>(body)));
}

TEST(TestGame, RunsAllIfNoneIsNamedAndKeepsStringsListsAndReferences) {
  holm::TestGame game;
  const holm::Entity bare = game.spawn();
  const holm::Entity full = game.spawn(Everything{.other = bare, .text = "ü", .words = {"a"}});
  game.step();
  const auto all = game.get<Everything>(full);
  EXPECT_EQ(all.other, bare);
  EXPECT_EQ(all.text, "üß");
  EXPECT_EQ(all.words, (holm::List<holm::String>{"a", "ü"}));

  game.despawn(bare);
  EXPECT_FALSE(game.alive(bare));
  EXPECT_EQ(game.entities<Everything>(), std::vector{full});
}

TEST(TestGame, TakesOptionsAndRunsTheStartHook) {
  holm::TestGame game({"move"}, Options{.bodies = 5});
  EXPECT_EQ(game.entities<Velocity>().size(), 5);
}

TEST(TestGame, SendsEventsAndSeesEachOnce) {
  holm::TestGame game{"obey", "conform.hear"};
  game.send(Order{.verb = Verb::ping});
  game.step();
  const auto notes = game.events<deps::partner::Note>();
  ASSERT_EQ(notes.size(), 1);
  EXPECT_EQ(notes[0].text, "ping");
  EXPECT_TRUE(game.events<deps::partner::Note>().empty());
  EXPECT_EQ(game.events<Ping>().size(), 1);
}

TEST(TestGame, CallsManualSystems) {
  holm::TestGame game{"move"};
  EXPECT_EQ(game.call(deposit({5}))->coins, 15);
  game.set(Bank{.coins = 1, .open = false});
  EXPECT_EQ(game.call(deposit({5})).reason(), "the bank is shut");
  EXPECT_EQ(game.resource<Bank>().coins, 1);
  EXPECT_EQ(game.call(deps::partner::echo({"ab"}))->text, "abab");
  EXPECT_TRUE(game.call(deps::partner::charge({1})));
}

TEST(TestGame, ThrowsTheReportOfAFailedSystemAndGoesOn) {
  holm::TestGame game{"obey"};
  game.send(Order{.verb = Verb::fail});
  EXPECT_HAS(error_of([&] { game.step(); }), "told to fail");
  game.step();
  EXPECT_EQ(game.resource<Bank>().coins, 10);
}

TEST(TestGame, ExplainsMisuse) {
  EXPECT_HAS(error_of([] { const holm::TestGame game{"mvoe"}; }), "did you mean \"conform.move\"");
  holm::TestGame game{"move"};
  const holm::Entity entity = game.spawn(Frozen{});
  EXPECT_HAS(error_of([&] { (void)game.get<Boost>(entity); }), "has no conform.Boost");
  game.despawn(entity);
  EXPECT_HAS(error_of([&] { game.add(entity, Boost{}); }), "no such entity");
  EXPECT_HAS(error_of([&] {
               game.call(steer({"quit"}));
               game.step();
             }),
             "ended");
}

}  // namespace
