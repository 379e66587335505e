#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugins/witness_game.hpp"

namespace holm::tools {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

Lines roster_of(const WitnessGame& game) {
  const Json::Value players = game.read_json("dump.json")["resources"]["player.Roster"]["players"];
  Lines roster;
  roster.reserve(players.size());
  for (const Json::Value& player : players) {
    roster.push_back(player["number"].asString().append(" ").append(player["name"].asString()));
  }
  EXPECT_THAT(game.all("player.Player"), SizeIs(roster.size()));
  EXPECT_THAT(game.all("input.Input"), SizeIs(roster.size()));
  return roster;
}

TEST(Roster, BeginsWithTheLocalPlayers) {
  WitnessGame one;
  one.play("", 3);
  EXPECT_THAT(one.saw("roster"), ElementsAre("0: 1 Player 1 joined with 100"));

  WitnessGame two("[player]\nlocal_players = 2\nhealth = 75\n");
  two.play("", 3);
  EXPECT_THAT(roster_of(two), ElementsAre("1 Player 1", "2 Player 2"));
  EXPECT_EQ(two.all("player.Health").at(1)["max"].asFloat(), 75);

  WitnessGame server("[player]\nlocal_players = 0\n");
  server.play("1 press jump", 3);
  EXPECT_THAT(roster_of(server), IsEmpty());
}

TEST(Roster, PlayersJoinAndLeave) {
  WitnessGame game("[player]\nmax_players = 3\n");
  game.play(R"(1 player 7 join Gus
               2 player 7 join Twin
               3 join Béa # Takes the lowest free number.
               4 join Late
               5 leave
               5 player 9 leave
               6 join)",
            8);
  EXPECT_THAT(game.saw("roster"),
              ElementsAre("0: 1 Player 1 joined with 100", "1: 7 Gus joined with 100",
                          "2: Twin refused: player 7 is already here", "3: 2 Béa joined with 100",
                          "4: Late refused: the game is full; max_players is 3",
                          "5: 1 Player 1 left", "6: 1 Player 1 joined with 100"));
  EXPECT_THAT(roster_of(game), ElementsAre("1 Player 1", "2 Béa", "7 Gus"));
  EXPECT_THAT(game.all("player.Health"), SizeIs(3));
}

TEST(Roster, APlayerReconnectsOrDropsInAndOutWithinOneTick) {
  WitnessGame game;
  game.play("1 leave\n1 player 1 join Again\n2 player 2 join Brief\n2 player 2 leave", 4);
  EXPECT_THAT(roster_of(game), ElementsAre("1 Again"));
  EXPECT_THAT(game.saw("roster"), SizeIs(5));
  EXPECT_THAT(game.all("player.Health"), SizeIs(1));
}

TEST(Roster, AReturningPlayerGetsTheirCharacterBackWithNoKeyStuck) {
  WitnessGame game("",
                   R"({"entities": [{"components": {"Player": {}, "Health": {"current": 7}}}]})");
  game.play("", 1);
  const std::string id = game.read_json("dump.json")["entities"][0]["id"].asString();
  game.play(R"(0 press jump
               1 send Leave {"keep": true}
               2 send Join {"name": "Back", "entity": ")" +
                id + R"("}
               3 send Join {"name": "Thief", "entity": ")" +
                id + R"("}
               4 send Join {"name": "Ghost", "entity": "900v1"})",
            5);
  EXPECT_THAT(game.saw("roster"), ElementsAre("0: 1 Player 1 joined with 7", "1: 1 Player 1 left",
                                              "2: 1 Back joined with 7",
                                              "3: Thief refused: another player has the character",
                                              "4: Ghost refused: the character is gone"));
  EXPECT_THAT(game.saw("slow"), ElementsAre("4: 1 +jump", "4: 1 -jump"));
  EXPECT_THAT(game.all("input.Input").at(0)["controls"], IsEmpty());
}

TEST(Roster, AdoptsThePlayersOfAScene) {
  WitnessGame game("[player]\nlocal_players = 4\n", R"({"entities": [
      {"components": {"Player": {"name": "Any"}}},
      {"components": {"Player": {"number": 1, "name": "First"}}},
      {"components": {"Player": {"number": 1, "name": "Clash"}}}]})");
  game.play("", 2);
  EXPECT_THAT(roster_of(game), ElementsAre("1 First", "2 Any", "3 Clash", "4 Player 4"));
  EXPECT_THAT(game.saw("roster"), SizeIs(4));
}

TEST(Roster, ASaveOrADumpDoublesNobody) {
  WitnessGame game;
  game.play("1 join Bea", 3, {"--save", game.path("save")});
  game.play("", 3, {"--load", game.path("save")});
  EXPECT_THAT(roster_of(game), ElementsAre("1 Player 1", "2 Bea"));
  EXPECT_THAT(game.saw("roster"), IsEmpty());

  game.write("start.json", game.read("dump.json"));
  game.play("", 3);
  EXPECT_THAT(roster_of(game), ElementsAre("1 Player 1", "2 Bea"));
}

TEST(Roster, NoticesPlayersThatSystemsSpawnAndDespawn) {
  WitnessGame game("[options.witness]\nmeddle = true\n");
  game.play("", 6);
  EXPECT_THAT(game.saw("roster"),
              ElementsAre("0: 1 Player 1 joined with 100", "2: 2 Bot joined with 100",
                          "4: 1 Player 1 left with no body", "4: 2 Bot left with no body"));
  EXPECT_THAT(roster_of(game), IsEmpty());
}

TEST(Roster, RefusesOptionsThatMakeNoSense) {
  for (const auto& [settings, message] :
       {std::pair("[player]\nlocal_players = 3\nmax_players = 2", "is more than max_players"),
        std::pair("[player]\nhealth = 0", "health must be a number above 0")}) {
    const Result result = WitnessGame(settings).attempt("");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace holm::tools
