#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/plugins/witness_game.hpp"

namespace holm::tools {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The witness's frames are spelt with these.
std::string key(const std::string& name, int value) {
  return absl::StrCat("{player=1,control='key_", name, "',value=", value, "}");
}
std::string tap(const std::string& name) { return key(name, 1) + "," + key(name, 0); }
std::string frame(int ticks, const std::string& signals = {}) {
  return absl::StrCat("{ticks=", ticks, ",signals=[", signals, "]}");
}
std::string frames(const Lines& all) {
  return "[options.witness]\nframes = [" + absl::StrJoin(all, ",") + "]\n";
}

std::string watching(const std::string& action) {
  return "[options.witness]\nwatch = '" + action + "'\n";
}

TEST(Input, FramesOfZeroOneAndFiveTicksLoseAndRepeatNothing) {
  WitnessGame game(
      frames({frame(1), frame(0, tap("space")), frame(0, tap("space")), frame(1),
              frame(5, key("space", 1)), frame(1, key("space", 0) + "," + tap("e")), frame(5)}));
  game.play_frames();
  EXPECT_THAT(game.saw("tick"), ElementsAre("1: 1 jump +2 -2", "2: 1 jump +1 -0 held",
                                            "7: 1 jump +0 -1", "7: 1 interact +1 -1"));
  EXPECT_THAT(game.saw("frame"),
              ElementsAre("1: 1 jump +1 -1", "1: 1 jump +1 -1", "7: 1 jump +1 -0 held",
                          "8: 1 jump +0 -1", "8: 1 interact +1 -1"));
  EXPECT_THAT(game.saw("slow"),
              ElementsAre("4: 1 +jump", "4: 1 +jump", "4: 1 +jump", "4: 1 -jump", "4: 1 -jump",
                          "9: 1 +interact", "9: 1 -jump", "9: 1 -interact"));
}

// Two keys are on move_x. The model knows nothing of frames or ticks.
TEST(Input, EveryReaderCountsTheSamePressesWhateverTheFrames) {
  for (const unsigned seed : {1U, 2U, 3U}) {
    std::mt19937 random(seed);
    Lines all;
    all.reserve(151);
    std::array<bool, 2> down{};
    int presses = 0;
    while (all.size() < 150) {
      Lines signals(random() % 5);
      for (std::string& signal : signals) {
        const bool was_held = down[0] || down[1];
        const std::size_t which = random() % 2;
        down[which] = random() % 2 == 0;  // Often a repeat, as keyboards send.
        presses += !was_held && down[which] ? 1 : 0;
        signal = key(which == 0 ? "d" : "right", down[which] ? 1 : 0);
      }
      all.push_back(frame(std::array{0, 0, 1, 5}[random() % 4], absl::StrJoin(signals, ",")));
    }
    all.push_back(frame(5));
    WitnessGame game(frames(all));
    game.play_frames();
    ASSERT_GT(presses, 20);
    for (const char* reader : {"tick", "frame", "slow"}) {
      int seen = 0;
      for (const std::string& line : game.saw(reader)) {
        const std::size_t plus = line.find('+');
        if (plus != std::string::npos)
          seen += line[plus + 1] == 'm' ? 1 : std::stoi(line.substr(plus));
      }
      EXPECT_EQ(seen, presses) << reader << " with the seed " << seed;
    }
  }
}

TEST(Input, TwoKeysOnOneActionPushNoHarderThanOneAndOppositesCancel) {
  WitnessGame game(watching("move_x"));
  game.play(R"(0 press key_d
               1 press key_right
               2 release key_d
               3 press key_a
               4 release key_right
               5 axis move_x 0.25)",
            6);
  EXPECT_THAT(game.saw("value"), ElementsAre("0: 1", "1: 1", "2: 1", "3: 0", "4: -1", "5: -0.75"));
  EXPECT_THAT(game.saw("tick"),
              ElementsAre("0: 1 move_x +1 -0 held", "3: 1 move_x +0 -1", "4: 1 move_x +1 -0 held"));
}

TEST(Input, AStickHasADeadZoneAndDoesNotTremble) {
  WitnessGame game(watching("move_x") + "[options.input]\ndead_zone = 0.2");
  game.play(R"(0 axis pad_left_x -0.1
               1 axis pad_left_x 0.64
               2 axis pad_left_x 0.56
               3 axis pad_left_x 0.64
               4 axis pad_left_x 0.4
               5 axis pad_left_x -30
               6 send Signal {"control": "pad_left_x", "value": "NaN"})",
            7);
  EXPECT_THAT(game.saw("value"),
              ElementsAre("0: 0", "1: 0.55", "2: 0.45", "3: 0.55", "4: 0.25", "5: -1", "6: 0"));
  EXPECT_THAT(game.saw("tick"), ElementsAre("1: 1 move_x +1 -0 held", "4: 1 move_x +0 -1",
                                            "5: 1 move_x +1 -0 held", "6: 1 move_x +0 -1"));
}

TEST(Input, TheDeadZoneIsRoundAlsoWhenTheAxesComeTicksApart) {
  WitnessGame game(watching("move_x") + "[options.input]\ndead_zone = 0.5");
  game.play(R"(0 axis pad_left_x 0.45
               2 axis pad_left_y 0.6
               3 axis pad_right_y 1
               4 axis pad_left_y 0
               5 axis pad_left_x 0.75
               5 axis pad_left_y -1)",
            6);
  EXPECT_THAT(game.saw("value"), ElementsAre("0: 0", "1: 0", "2: 0.3", "3: 0.3", "4: 0", "5: 0.6"));
}

TEST(Input, MouseMotionAddsUpAndCountsOnce) {
  WitnessGame game(watching("turn") +
                   "[options.input]\nbindings = [{action = 'turn', negative = ['mouse_dx']}]");
  game.play("0 axis mouse_dx 30\n0 axis mouse_dx 12\n2 axis mouse_dx -5", 4);
  EXPECT_THAT(game.saw("value"), ElementsAre("0: -42", "1: 0", "2: 5", "3: 0"));
  EXPECT_THAT(game.saw("tick"), IsEmpty());
}

TEST(Input, ReleasingEverythingKeepsItsPlaceAmongSignalsAndTouchesOnePlayer) {
  WitnessGame game("[player]\nlocal_players = 2");
  game.play(R"(0 press key_space
               0 press sprint
               0 player 2 press key_space
               1 release-all
               1 press key_e
               2 send Signal {"player": 0, "kind": "release_all"})",
            3);
  EXPECT_THAT(game.saw("tick"),
              ElementsAre("0: 1 jump +1 -0 held", "0: 1 sprint +1 -0 held", "0: 2 jump +1 -0 held",
                          "1: 1 jump +0 -1", "1: 1 sprint +0 -1", "1: 1 interact +1 -0 held",
                          "2: 1 interact +0 -1", "2: 2 jump +0 -1"));
}

TEST(Input, APlayerCanActInTheTickOfJoining) {
  WitnessGame game;
  game.play("1 player 2 tap jump\n2 join\n2 player 2 tap attack", 3);
  EXPECT_THAT(game.saw("tick"), ElementsAre("2: 2 attack +1 -1"));
}

TEST(Input, AMenuSeesInputWhileTheGameIsPausedAndCanKeepItFromTheGame) {
  const std::string played = frames({frame(1, key("w", 1)), frame(1, tap("escape")),
                                     frame(1, tap("space")), frame(1, tap("escape")), frame(1)});
  WitnessGame waiting(played);
  waiting.play_frames();
  EXPECT_THAT(waiting.saw("menu"), ElementsAre("2: 1 jump +1 -1", "2: 1 pause +1 -1"));
  EXPECT_THAT(waiting.saw("tick"), Contains("2: 1 jump +1 -1"));

  WitnessGame discarding(played + "discard = true");
  discarding.play_frames();
  EXPECT_THAT(discarding.saw("tick"),
              ElementsAre("0: 1 move_y +1 -0 held", "1: 1 pause +1 -1", "2: 1 move_y +0 -1"));
}

TEST(Input, OptionsReplaceAndAddBindingsForAllPlayersOrOne) {
  WitnessGame game(R"([player]
                      local_players = 2
                      [options.input]
                      bindings = [{action = 'jump', controls = ['key_j']},
                                  {action = 'dash', controls = ['key_j'], player = 2}])");
  game.play("0 tap key_space\n1 send Signal {\"player\": 0, \"control\": \"key_j\"}\n2 tap dash",
            3);
  EXPECT_THAT(game.saw("tick"),
              ElementsAre("1: 1 jump +1 -0 held", "1: 2 jump +1 -0 held", "1: 2 dash +1 -0 held"));
  EXPECT_THAT(lines_after("[input] ", game.result()),
              ElementsAre(HasSubstr(R"("dash" is ignored)")));
}

TEST(Input, RebindingReleasesTheOldKeyAndIsSaved) {
  WitnessGame game;
  game.play(R"(0 press key_space
               1 call input.bind {"player": 1, "action": "jump", "controls": ["key_j"]}
               1 call bind {"action": "dash"}
               2 release key_space
               2 press "dash")",
            3, {"--save", game.path("save")});
  EXPECT_THAT(game.saw("tick"),
              ElementsAre("0: 1 jump +1 -0 held", "1: 1 jump +0 -1", "2: 1 dash +1 -0 held"));

  // The game gains an action that the save has never heard of.
  game.write("game.toml",
             game.read("game.toml") +
                 "[options.input]\nbindings = [{action = 'wave', controls = ['key_v']}]");
  game.play(R"(0 tap key_space
               1 tap key_j
               2 tap key_v
               3 call input.restore
               4 tap key_j
               5 tap key_space)",
            6, {"--load", game.path("save")});
  EXPECT_THAT(game.saw("tick"), ElementsAre("4: 1 jump +1 -1", "5: 1 wave +1 -1", "6: 1 dash +0 -1",
                                            "8: 1 jump +1 -1"));
}

TEST(Input, RefusesOptionsThatMakeNoSense) {
  for (const auto& [settings, message] :
       {std::pair("dead_zone = 1", "dead_zone must be from 0 to below 1"),
        std::pair("bindings = [{controls = ['key_a']}]", "a binding has no action"),
        std::pair("bindings = [{action = 'a', controls = ['key_spcae']}]",
                  R"(mean "key_space"?)")}) {
    const Result result = WitnessGame(std::string("[options.input]\n") + settings).attempt("");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace holm::tools
