// `holm plan`, and the report on a game that does not fit together.
#include <gmock/gmock.h>

#include "tests/tools/game_folder.hpp"

namespace holm::tools {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class PlanCommand : public testing::Test {
 protected:
  PlanCommand() {
    game_.add_package("mod", "deps.specimen = '*'\nrun = ['" HOLM_SPECIMEN "']");
    game_.write("plugins/mod/prefabs/pup.json",
                R"({"entities": [{"components": {"specimen.Age": {}}}]})");
    game_.write("scenes/litter.json", R"({"entities": [{"prefab": "mod.pup", "count": 3}]})");
    configure("");
  }

  /// `settings` start on line 5 of game.toml.
  void configure(const std::string& settings) {
    game_.use_specimen("{}", "faults = { deadline = '5m', startup = '5m' }\n" + settings);
  }

  GameFolder game_;
};

TEST_F(PlanCommand, ShowsEveryChannelAndWhoWaitsForWhom) {
  configure("[systems.'specimen.age']\nenabled = false");
  game_.write("plugins/notes/todo.txt", "");
  const Result text = run_holm(game_, {"plan"});
  EXPECT_EQ(text.status, 0) << text.errors;
  for (const char* part :
       {"plugins/mod       needs specimen\n", "   1  ai          mod.first, mod.aside\n",
        "\nStart, once for each world\n  mod.start\n",
        "\nFixed, 60 Hz: every tick\n  stage ai\n    mod.aside  (wave 1)\n",
        "mod.aside  (wave 1)\n      beside     mod.first\n",
        "\nFixed, 7 Hz\n  stage ai\n    mod.first  (wave 1)\n      writes     mod.Age\n",
        "\nFixed, every 2.5 s\n", "waits for  mod.first: ", "\nEvent-only\n",
        "\nFrame\n  stage effects\n    mod.draw", "when       mod.Weather.mood is not kSad\n",
        "\nManual\n  specimen.greet\n    takes      specimen.Guest\n",
        "\nOther hooks\n  mod.dispose",
        "  specimen.age is disabled\n  specimen.reap is replaced by mod.spare\n",
        "warning: plugins/notes is not part of the game"}) {
    EXPECT_THAT(text.output, HasSubstr(part));
  }

  const Json::Value plan = run_holm(game_, {"plan", "--json"}).json();
  Json::Value systems;
  for (const Json::Value& system : plan["systems"]) systems[system["name"].asString()] = system;
  EXPECT_EQ(plan["packages"][2]["needs"][0], "specimen");
  EXPECT_EQ(plan["waves"]["tick"][0]["systems"].size(), 2);
  EXPECT_EQ(systems["mod.second"]["period"], parse_json(R"({"numerator": 5, "denominator": 2})"));
  EXPECT_EQ(systems["mod.second"]["access"], parse_json(R"({"reads": ["mod.Age"]})"));
  EXPECT_EQ(systems["mod.second"]["waits"][0]["system"], "mod.first");
  EXPECT_EQ(systems["mod.hear"]["channel"], "event");
  EXPECT_EQ(systems["specimen.age"]["disabled"], true);
  EXPECT_EQ(systems["specimen.reap"]["replaced_by"], "mod.spare");

  EXPECT_THAT(run_holm(game_, {"plan", "--dot"}).output,
              AllOf(testing::StartsWith("digraph plan {"),
                    HasSubstr(R"("mod.first" -> "mod.second" [label=)")));
}

TEST_F(PlanCommand, AKitsPresetsTheGamesChangesAndItsScenesReachThePlugins) {
  game_.add_package("kit", "deps.specimen = '*'\noptions.specimen.stride = 10");
  configure("[systems.'specimen.age']\nstage = 'ai'\nafter = ['mod.second']");
  const Json::Value entities =
      run_holm(game_, {"run", "--ticks", "2", "--dump", "-"}).json()["entities"];
  ASSERT_EQ(entities.size(), 3);
  EXPECT_EQ(entities[2]["components"]["specimen.Age"]["ticks"], 20);
  EXPECT_THAT(run_holm(game_, {"plan"}).output, HasSubstr("waits for  mod.second: "));
}

TEST_F(PlanCommand, EveryKindOfFaultIsInOneReport) {
  game_.add_package("ai", "deps.phisics = '*'\nconflicts = ['mod']");
  game_.add_package("egg", "deps.egg = '*'");
  game_.add_package("kit");
  game_.add_package("broken", "build = ['false']\nrun = ['true']");
  game_.write("plugins/twin/manifest.toml", "name = 'kit'");
  configure(
      "options.specimen.strid = 2\noptions.kit.size = 1\nsystems.'mod.aside'.stage = 'combta'\n"
      "systems.'mod.first'.after = ['second', 'ai.think']\nsystems.'mod.second'.after = ['first']");
  for (const char* command : {"run", "plan", "build"}) {
    const Result result = run_holm(game_, {command});
    EXPECT_EQ(result.status, 1);
    for (const char* fault :
         {R"(no package "phisics")", R"("ai" conflicts with "mod")", "egg -> egg",
          R"("kit" is taken)", R"("broken" does not build)",
          R"(game.toml:5: options.specimen has no field "strid"; did you mean "stride"?)",
          R"(game.toml:6: "kit" has no options)", R"(game.toml:7: mod.aside: no stage "combta")",
          "wait for each other in a cycle"}) {
      EXPECT_THAT(result.errors, HasSubstr(fault));
    }
    EXPECT_THAT(result.errors, Not(HasSubstr("ai.think"))) << "that follows from another fault";
  }
}

TEST_F(PlanCommand, AFaultInThePlanAloneIsRefusedToo) {
  configure("systems.'specimen.aeg'.enabled = false");
  for (const char* command : {"run", "plan", "build"}) {
    const Result result = run_holm(game_, {command});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(
        result.errors,
        HasSubstr(R"(game.toml:5: no system "specimen.aeg"; did you mean "specimen.age"?)"));
  }
}

}  // namespace
}  // namespace holm::tools
