#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/plugins/witness_game.hpp"

namespace holm::tools {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kScript = R"(# Times are ticks, or have a unit. Lines may come in any order.
0.2s   tap interact      # A comment with a " in it.
2	hold jump 100ms

+1     press   key_left_shift
+0.03s release key_left_shift
12 join "No. #2"
13 send player.Join{"name": "a \" # b"}  # A comment.
)";

TEST(InputScript, PlaysEachLineAtItsTime) {
  const std::string as_windows_saves_it = "\uFEFF" + absl::StrReplaceAll(kScript, {{"\n", "\r\n"}});
  WitnessGame game;
  for (const std::string& script : {std::string(kScript), as_windows_saves_it}) {
    game.play(script, 15);
    EXPECT_THAT(game.saw("tick"),
                ElementsAre("2: 1 jump +1 -0 held", "3: 1 sprint +1 -0 held", "5: 1 sprint +0 -1",
                            "7: 1 jump +0 -1", "10: 1 interact +1 -1"));
    EXPECT_THAT(game.saw("roster"),
                ElementsAre("0: 1 Player 1 joined with 100", "12: 2 No. #2 joined with 100",
                            "13: 3 a \" # b joined with 100"));
  }
}

TEST(InputScript, NamesEveryMistakeWithItsLineAndAWayOut) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"1 press jmup", R"(no action or control "jmup"; did you mean "jump"?)"},
      {"1 press Space", R"(no action or control "Space"; did you mean "key_space"?)"},
      {"1 press teleport", R"(no action or control "teleport"; add it to the bindings)"},
      {"1 perss jump", R"(a script cannot "perss"; did you mean "press"?)"},
      {"0.5 press jump", R"("0.5" is not a time; write a whole number of ticks)"},
      {"1\u00A0press jump", "there is a no-break space here"},
      {"-1s press jump", R"("-1s" is not a time)"},
      {"press jump", R"("press" is not a time)"},
      {"99999999999999999999 press jump", R"("99999999999999999999" is too long a time)"},
      {"1", "the line ends too soon; add what happens then"},
      {"1 hold jump", "the line ends too soon; add how long"},
      {"1 axis move_x 0,5", R"("0,5" is not a value)"},
      {"1 axis move_x nan", R"("nan" is not a value)"},
      {"1 press jump now", R"(there is more than "press" takes: "now"; remove it)"},
      {"1 player 0 press jump", R"("0" is not a player's number)"},
      {"1 player 2 send Join", R"("send" is not for one player)"},
      {"1 send Jion", R"(no event "Jion"; did you mean "player.Join"?)"},
      {R"(1 send Join {"nmae": "x"})", R"(player.Join has no field "nmae"; did you mean "name"?)"},
      {R"(1 send Join {"number": -1})", "player.Join.number cannot be -1; write a whole number"},
      {R"(1 send Join {"entity": "hero"})", R"("hero" is not an entity)"},
      {"1 send Join {name: 1}", R"(expected a key, not "name")"},
      {"1 call input.bnid", R"(no manual system "input.bnid"; did you mean "input.bind"?)"},
  };
  std::string script;
  for (const auto& [line, message] : mistakes) absl::StrAppend(&script, "0 tap jump\n", line, "\n");

  WitnessGame game;
  const Result result = game.attempt(script);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(game.saw("tick"), IsEmpty());
  int number = 0;
  for (const auto& [line, message] : mistakes) {
    number += 2;
    EXPECT_THAT(result.errors, HasSubstr(absl::StrCat("script.txt:", number, ": ", message)));
  }
}

TEST(InputScript, KnowsOnlyTheActionsAndPackagesOfItsGame) {
  WitnessGame game("[options.input]\ndefaults = []\nbindings = [{action = 'jumps'}]");
  EXPECT_THAT(game.attempt("1 tap jump").errors, HasSubstr(R"(did you mean "jumps"?)"));

  game.write("game.toml", "name = 'bare'");
  const std::string errors = game.attempt("1 tap jump\n2 join").errors;
  EXPECT_THAT(errors, HasSubstr(R"(script.txt:1: this needs the package "input"; add it)"));
  EXPECT_THAT(errors, HasSubstr(R"(script.txt:2: this needs the package "player"; add it)"));
}

TEST(InputScript, ADamagedScriptPlaysOrIsRefusedWithALine) {
  const std::string letters = "\"\\{}#+-.e9s \t\n\xFF";
  std::mt19937 random(1);
  WitnessGame game;
  int refused = 0;
  for (int round = 0; round < 20; ++round) {
    std::string script = kScript;
    for (int edit = 0; edit < round; ++edit) {
      const char letter = letters[random() % (letters.size() - (round < 18 ? 1 : 0))];
      script[random() % script.size()] = letter;
    }
    const Result result = game.attempt(script);
    if (result.status == 0) continue;
    ++refused;
    EXPECT_EQ(result.status, 1) << script;
    EXPECT_THAT(result.errors, ContainsRegex("script.txt:[0-9]+: ")) << script;
  }
  EXPECT_GT(refused, 10);
}

}  // namespace
}  // namespace holm::tools
