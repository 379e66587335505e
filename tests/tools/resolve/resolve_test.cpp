#include "tools/resolve/resolve.hpp"

#include <gmock/gmock.h>

#include "tests/tools/game_folder.hpp"
#include "tools/building/recipe/compile_commands.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Resolve : public testing::Test {
 protected:
  /// `settings` start on line 2 of game.toml.
  Composition compose(const std::string& settings) {
    game_.write("game.toml", "name = 'test'\n" + settings);
    ErrorList errors;
    file_ = read_game_file(game_.path(), errors);
    Composition composition = resolve(file_, {HOLM_SHIPPED}, errors);
    errors.raise();
    return composition;
  }

  std::vector<std::string> order(const std::string& settings) {
    std::vector<std::string> names;
    for (const Package& package : compose(settings).packages)
      names.push_back(package.manifest.name);
    return names;
  }

  std::string errors(const std::string& settings) {
    try {
      compose(settings);
    } catch (const Error& error) {
      return error.what();
    }
    return "none";
  }

  GameFolder game_{"a [game] with * in its path"};
  GameFile file_;
};

TEST_F(Resolve, ANameIsAllThatAGameNeeds) {
  const Composition game = compose("");
  EXPECT_THAT(game.stages.fixed.names,
              ElementsAre("input", "movement", "combat", "ai", "activities", "cleanup"));
  EXPECT_EQ(game.stages.fixed.default_stage, "activities");
  EXPECT_THAT(order("plugins = ['core', 'plugins/*']"), ElementsAre("core"));
}

TEST_F(Resolve, ReadsEverySettingAsWindowsSavesIt) {
  game_.write("scènes/été.json", "{}");
  compose(
      "world = 'scènes/été.json'\r\ntick_rate = 144 # Hz\r\n[faults]\r\n"
      "deadline = '250ms'\r\nstartup = '1m30s'\r\nrollback = false");
  EXPECT_EQ(file_.world, game_.path("scènes/été.json"));
  EXPECT_EQ(file_.tick_rate, 144);
  EXPECT_EQ(file_.deadline_seconds, 0.25);
  EXPECT_EQ(file_.startup_seconds, 90);
  EXPECT_FALSE(file_.rollback);
}

TEST_F(Resolve, PutsDependenciesFirstAndOnce) {
  game_.add_package("ai", "[deps]\nphysics = '^1.2'\nshapes = '*'");
  game_.add_package("physics", "version = '1.4.0'\n[deps]\nshapes = { path = '../../lib/geo' }");
  game_.add_package("zoo");
  game_.write("lib/geo/manifest.toml", "name = 'shapes'");
  game_.write("plugins/notes/todo.txt", "not a package");
  EXPECT_THAT(order("plugins = ['plugins/*']"),
              ElementsAre("core", "shapes", "physics", "ai", "zoo"));
  EXPECT_THAT(order("plugins = ['./plugins/zoo/', 'plugins/*']"),
              ElementsAre("core", "zoo", "shapes", "physics", "ai"));
  EXPECT_THAT(order("plugins = ['physics@~1.4']"), ElementsAre("core", "shapes", "physics"));
  EXPECT_THAT(compose("plugins = ['ai']").packages.back().needs, ElementsAre(1, 2));
}

TEST_F(Resolve, AnOptionalDependencyOrdersButDoesNotBring) {
  game_.add_package("ai", "[deps]\nnet = { version = '1', optional = true }");
  game_.add_package("net", "version = '1.1.0'");
  EXPECT_THAT(order("plugins = ['ai']"), ElementsAre("core", "ai"));
  EXPECT_THAT(compose("plugins = ['ai']").absent, ElementsAre("net"));
  EXPECT_THAT(order("plugins = ['ai', 'net']"), ElementsAre("core", "net", "ai"));
}

TEST_F(Resolve, IgnoresErrorsInPackagesThatTheGameLeavesOut) {
  game_.add_package("draft", "= =");
  game_.add_package("ai");
  EXPECT_THAT(order("plugins = ['ai']"), ElementsAre("core", "ai"));
}

TEST_F(Resolve, ReportsAllFaultsAtOnce) {
  game_.add_package("ai", "\n[deps]\nphisics = '*'");
  game_.add_package("physics", "version = '1.0.0'\nconflicts = ['ai', 'absent', 'egg@2']");
  game_.add_package("egg", "[deps]\nhen = '*'\nphysics = '^2'");
  game_.add_package("hen", "[deps]\negg = '*'");
  game_.write("plugins/twin/manifest.toml", "name = 'hen'");
  EXPECT_EQ(
      errors("plugins = ['plugins/*']"),
      R"(plugins/twin/manifest.toml:1: the package name "hen" is taken by plugins/hen/manifest.toml:1; rename one, or leave one out
plugins/egg/manifest.toml:4: "physics" is version 1.0.0 (plugins/physics/manifest.toml), which is not in "^2"; change the range, or use another version
plugins/ai/manifest.toml:4: no package "phisics"; did you mean "physics"?
plugins/hen/manifest.toml:3: a cycle of dependencies, egg -> hen -> egg; move what they share to a package of its own
plugins/physics/manifest.toml:3: "physics" conflicts with "ai" (plugins/ai/manifest.toml); take one of them out of the game)");
}

TEST_F(Resolve, NamesTheLineAndCauseOfAnErrorInTheGameFile) {
  game_.write("plugins/bare/bare.cpp", "");
  game_.write("scenes/start.json", "{}");
  std::string dotted = "a";
  for (int i = 0; i < 16'000; ++i) dotted += ".a";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"plugin = []", R"(unknown key "plugin"; did you mean "plugins"?)"},
      {"faults.dedline = '1s'", R"(in "faults"; did you mean "deadline"?)"},
      {"faults.deadline = 5", R"(such as "5s")"},
      {"faults.deadline = '-1s'", R"(a time from "1ms" to "24h")"},
      {"faults.rollback = 'no'", "write true or false"},
      {"faults = 1", "write a table"},
      {"tick_rate = 0", "write a whole number from 1 to 10000"},
      {"world = 'scenes/strat.json'", R"(did you mean "scenes/start.json"?)"},
      {"world = scenes", "not valid TOML"},
      {"name = 'again'", "keep one of the two"},
      {"plugins = 'core'", "write a list"},
      {"plugins = ['cor']", R"(no package "cor"; did you mean "core"?)"},
      {"plugins = ['core@9']", "which is not in"},
      {"plugins = ['core@new']", "is not a version range"},
      {"plugins = ['plugin/*']", R"(did you mean "plugins/*"?)"},
      {"plugins = ['plugins/*']", "plugins/bare has no manifest.toml"},
      {"stages.default = 'combta'", R"(did you mean "combat"?)"},
      {"stages.fixed = ['ai', 'combat']", R"(the stage "combat" cannot follow "ai")"},
      {"stages.fixed = ['x', 'x']", "listed twice"},
      {"stages.frame = ['combat']", R"("combat" is a fixed stage)"},
      {"stages.frame_default = 'rendr'", R"(no frame stage "rendr"; did you mean "render"?)"},
      {"hud = 'ui'", R"(unknown key "hud")"},
      {"player = true", "write a table, as under [player]"},
      {"options.player.x = 1\n[player]", "[player] on line 3 sets these options too"},
      {"options.gravity = 1", "under [options.PACKAGE]"},
      {"systems.move.enabled = false", "is not the full name of a system"},
      {"systems.'a.b'.enable = false", R"(did you mean "enabled"?)"},
      {"systems.'a.b'.after = 'a.c'", "write a list"},
      {"systems.'a.b'.stage = ''", "write the name of a stage"},
      {"systems.'a.b' = false", "write a table"},
      {"systems = { 'a.b' = {}, a = { b = {} } }", "keep one of the two"},
      {dotted + " = 1", "the limit is 32 levels"},
  };
  for (const auto& [settings, cause] : cases) {
    EXPECT_THAT(errors(settings), AllOf(StartsWith("game.toml:2: "), HasSubstr(cause)));
  }
}

TEST_F(Resolve, NamesTheLineAndCauseOfAnErrorInAManifest) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\nname = 'holm'", "is reserved"},
      {"\nname = '../Up'", "is not a package name"},
      {"name = 'a'\nversion = '1.0'", "write three numbers"},
      {"name = 'a'\ndep.b = '*'", R"(did you mean "deps"?)"},
      {"name = 'a'\ndeps.b = { path = 'nowhere' }", "no manifest.toml in plugins/a/nowhere"},
      {"name = 'a'\ndeps.b = { path = '.' }", R"(is "a", not "b")"},
      {"name = 'a'\ndeps.a = '*'", "a cycle of dependencies, a -> a"},
      {"name = 'a'\nrun = []", "names no program"},
      {"name = 'a'\nrun = './a --fast'", "write a list"},
      {"name = 'a'\nbuild = ['make']", "add run = [...]"},
  };
  for (const auto& [manifest, cause] : cases) {
    game_.write("plugins/a/manifest.toml", manifest);
    EXPECT_THAT(errors("plugins = ['plugins/a']"),
                AllOf(StartsWith("plugins/a/manifest.toml:2: "), HasSubstr(cause)));
  }
}

TEST_F(Resolve, MergesStagesAroundTheOnesItKnows) {
  game_.add_package("a", "[stages]\nfixed = ['combat', 'loot', 'sell']");
  game_.add_package("b", "[stages]\nfixed = ['combat', 'xp']\ndefault = 'xp'");
  game_.add_package("c", "[stages]\nfixed = ['dawn', 'input']");
  game_.add_package("d", "[stages]\nfixed = ['dusk']");
  const Stages stages = compose("plugins = ['plugins/*']").stages;
  EXPECT_THAT(stages.fixed.names, ElementsAre("dawn", "input", "movement", "combat", "loot", "sell",
                                              "xp", "ai", "activities", "cleanup", "dusk"));
  EXPECT_EQ(stages.fixed.default_stage, "xp");

  const Stages moved =
      compose("plugins = ['a', 'b']\n[stages]\nfixed = ['xp', 'loot']\ndefault = 'ai'").stages;
  EXPECT_THAT(moved.fixed.names, ElementsAre("input", "movement", "combat", "xp", "loot", "sell",
                                             "ai", "activities", "cleanup"));
  EXPECT_EQ(moved.fixed.default_stage, "ai");
}

TEST_F(Resolve, MergesFrameStagesApartFromFixedOnes) {
  EXPECT_EQ(compose("").stages.frame.default_stage, "effects");
  game_.add_package("hud", "[stages]\nframe = ['hud', 'render']");
  const Stages stages = compose("plugins = ['hud']\nstages.frame_default = 'hud'").stages;
  EXPECT_THAT(stages.frame.names, ElementsAre("animation", "camera", "effects", "hud", "render"));
  EXPECT_EQ(stages.frame.default_stage, "hud");
  EXPECT_EQ(stages.fixed.default_stage, "activities");
}

TEST_F(Resolve, APlayerTableInstallsThePackageOnce) {
  EXPECT_THAT(order("[player]"), ElementsAre("core", "player"));
  EXPECT_THAT(order("plugins = ['input']\n[player]"), ElementsAre("core", "player", "input"));
  EXPECT_EQ(compose("[player]\nmax_players = 2").packages[1].origin.kind, Origin::Kind::kShipped);
  EXPECT_EQ(file_.options.at(0).package.text, "player");
  EXPECT_EQ(file_.options.at(0).leaves.at("max_players").text, "2");
}

TEST_F(Resolve, ReadsChangesToSystemsWithOrWithoutQuotes) {
  compose(
      "[systems.'b.x']\nenabled = false\n[systems.a.y]\nstage = 'ai'\nbefore = []\nafter = ['z', "
      "'b.x']");
  ASSERT_EQ(file_.systems.size(), 2);
  const SystemChange& moved = file_.systems[0];
  EXPECT_EQ(moved.system.text, "a.y");
  EXPECT_EQ(moved.system.place.text(), "game.toml:4");
  EXPECT_EQ(moved.stage, "ai");
  EXPECT_THAT(moved.before, testing::Optional(testing::IsEmpty()));
  EXPECT_THAT(moved.after, testing::Optional(ElementsAre("a.z", "b.x")));
  EXPECT_FALSE(file_.systems[1].enabled);
  EXPECT_FALSE(file_.systems[1].before);
}

TEST_F(Resolve, KnowsWhichPackagesCanStillBeBuilt) {
  game_.add_package("fine", "conflicts = ['also']\ndeps.net = { optional = true }");
  game_.add_package("also");
  game_.add_package("lacks", "deps.nothing = '*'");
  game_.add_package("above", "deps.lacks = '*'");
  game_.add_package("picky", "deps.fine = '7'");
  game_.add_package("loop", "deps.loop = '*'");
  game_.add_package("typo", "verison = '1.0.0'");
  game_.write("game.toml", "name = 'test'\nplugins = ['plugins/*']");
  ErrorList errors;
  const Composition game = resolve(read_game_file(game_.path(), errors), {HOLM_SHIPPED}, errors);
  std::vector<std::string> resolved;
  for (const Package& package : game.packages) {
    if (package.is_resolved) resolved.push_back(package.manifest.name);
  }
  EXPECT_THAT(resolved, ElementsAre("core", "also", "fine"));
  EXPECT_THAT(game.missing, ElementsAre("nothing"));
}

TEST_F(Resolve, FindsTheFoldersThatTheGameLeavesOut) {
  game_.add_package("used");
  game_.add_package("spare");
  game_.write("plugins/group/inner/manifest.toml", "name = 'inner'");
  game_.write("plugins/notes/todo.txt", "");
  const Composition game = compose("plugins = ['used', 'plugins/group/*']");
  EXPECT_THAT(folders_left_out(file_, game),
              ElementsAre(AllOf(StartsWith("plugins/notes "), HasSubstr("no manifest.toml")),
                          HasSubstr(R"(add "plugins/spare" to "plugins")")));
}

TEST(Depfile, KeepsOddCharactersInNames) {
  EXPECT_THAT(read_depfile("object: a\\ b.cpp \\\n /c\\#/d$$e:é.hpp\n"),
              ElementsAre("a b.cpp", "/c#/d$e:é.hpp"));
}

}  // namespace
}  // namespace holm::tools
