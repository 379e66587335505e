#include "tools/resolve/presets.hpp"

#include <gmock/gmock.h>

#include "tests/tools/game/sample_types.hpp"
#include "tests/tools/game_folder.hpp"
#include "tools/game/scenes/scene.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Options : public testing::Test {
 protected:
  Options() { game_.add_package("base"); }

  /// The options of "base", if they had that type, or else the errors. `settings` start on
  /// line 3.
  std::string options(const std::string& type, const std::string& settings) {
    game_.write("game.toml", "name = 'test'\nplugins = ['plugins/*']\n" + settings);
    try {
      ErrorList errors;
      const GameFile file = read_game_file(game_.path(), errors);
      const Composition composition = resolve(file, {HOLM_SHIPPED}, errors);
      OptionLayers layers = layer_options(file, composition, errors);
      const v1::Values values = compile_options(sample_type(type), layers["base"], errors);
      errors.raise();
      return write_value(sample_type(type), values);
    } catch (const Error& error) {
      return error.what();
    }
  }

  GameFolder game_;
};

TEST_F(Options, HaveEveryKindOfFieldAndDefaultsForTheRest) {
  EXPECT_EQ(options("a.Named", ""), R"({"name": "nobody", "level": 3})");
  EXPECT_EQ(options("a.Named", "[options.base]\nname = '''Zoë\n// \"x\"'''"),
            R"({"name": "Zoë\n// \"x\"", "level": 3})");
  EXPECT_EQ(options("a.Position", "options.base = { x = 0.1, y = -inf }"),
            R"({"x": 0.1, "y": "-Infinity"})");
  EXPECT_THAT(
      options("a.Numbers", "[options.base]\ni64 = -9_223_372_036_854_775_807\nu8 = 0xff\nf64 = 2"),
      AllOf(HasSubstr(R"("i64": -9223372036854775807, "u8": 255)"), HasSubstr(R"("f64": 2})")));
  EXPECT_EQ(
      options("a.Rest",
              "[options.base]\nflag = true\nmood = 'gloomy'\npair = [0, "
              "-9.8]\n[[options.base.items]]\nname = 'axe'"),
      R"({"flag": true, "mood": "gloomy", "target": null, "pair": [0, -9.8], "items": [{"name": "axe", "owner": null}]})");
}

TEST_F(Options, AnErrorHasItsLineAndAWayOut) {
  const std::vector<std::array<std::string, 3>> cases{
      {"a.Named", "[options.base]\nlevle = 1",
       R"(options.base has no field "levle"; did you mean "level"?)"},
      {"a.Named", "[options.base]\nlevel = 128", "write a whole number from -128 to 127"},
      {"a.Named", "[options.base]\nlevel = 1.5", "options.base.level cannot be 1.5"},
      {"a.Named", "[options.base]\nlevel = '1'", "without quotes"},
      {"a.Named", "[options.base]\nlevel = 2020-01-02", R"(cannot be "2020-01-02")"},
      {"a.Rest", "options.base.pair = [1,\ntrue]", "options.base.pair[1] cannot be true"},
      {"a.Rest", "[options.base]\nmood = 'glomy'", R"(did you mean "gloomy"?)"},
      {"a.Rest", "[options.base]\ntarget = 'me'", "an option cannot name an entity"},
      {"a.Rest", "\n[options.bsae]", R"(the game has no package "bsae"; did you mean "base"?)"},
  };
  for (const auto& [type, settings, cause] : cases) {
    EXPECT_THAT(options(type, settings), AllOf(StartsWith("game.toml:4: "), HasSubstr(cause)));
  }
}

TEST_F(Options, TheGameWinsOverADependentWhichWinsOverItsDependency) {
  game_.add_package("kit", "deps.base = '*'\n[options.base]\nname = 'kit'\nlevel = 1");
  game_.add_package("all-in-one", "deps.kit = '*'\n[options.base]\nlevel = 2");
  EXPECT_EQ(options("a.Named", ""), R"({"name": "kit", "level": 2})");
  EXPECT_EQ(options("a.Named", "options.base.level = 9"), R"({"name": "kit", "level": 9})");
}

TEST_F(Options, UnrelatedPresetsThatDisagreeMustBeSettled) {
  game_.add_package("moon", "deps.base = '*'\n[options.base]\nx = 1\ny = -1.6");
  game_.add_package("earth", "deps.base = '*'\n[options.base]\nx = 1.0\ny = -9.8");
  EXPECT_EQ(
      options("a.Position", ""),
      R"(plugins/moon/manifest.toml:5: presets disagree on the option "y" of "base": "moon" sets it to -1.6, but "earth" sets it to -9.8 (plugins/earth/manifest.toml:5); settle it under [options.base] in game.toml)");
  EXPECT_EQ(options("a.Position", "options.base.y = 0"), R"({"x": 1, "y": 0})");
  game_.add_package("both", "deps.moon = '*'\noptions.base.y = 5");
  EXPECT_THAT(options("a.Position", ""), HasSubstr("presets disagree"));
  game_.add_package("both", "deps = { moon = '*', earth = '*' }\noptions.base.y = 5");
  EXPECT_EQ(options("a.Position", ""), R"({"x": 1, "y": 5})");
}

TEST_F(Options, APresetIsOnlyForADependency) {
  game_.add_package("kit", "deps.net = { optional = true }\noptions.net.port = 1");
  EXPECT_EQ(options("a.Position", ""), R"({"x": 0, "y": 0})");
  game_.add_package("kit", "options.base.x = 1\noptions.kit.x = 1");
  EXPECT_THAT(options("a.Position", ""),
              AllOf(HasSubstr(R"(manifest.toml:2: "kit" does not depend on "base")"),
                    HasSubstr("manifest.toml:3: a package cannot preset its own")));
  game_.add_package("kit", "deps.base = '*'\noptions.base.x = 'far'");
  EXPECT_THAT(options("a.Position", "options.base.x = 1"),
              StartsWith("plugins/kit/manifest.toml:3: "));
}

}  // namespace
}  // namespace holm::tools
