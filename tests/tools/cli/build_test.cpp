// `holm build`, with the real compiler.
#include <gmock/gmock.h>

#include "tests/tools/game_folder.hpp"
#include "tools/building/build_store.hpp"

namespace holm::tools {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

// The packages that the command had to build.
std::vector<std::string> built(const Result& result) {
  EXPECT_EQ(result.status, 0) << result.errors;
  const Json::Value packages = result.json()["packages"];
  std::vector<std::string> names;
  for (const std::string& name : packages.getMemberNames()) {
    if (packages[name]["built"].asBool()) names.push_back(name);
  }
  return names;
}

std::vector<std::string> build(const GameFolder& game) {
  return built(run_holm(game, {"build", "--json"}));
}

TEST(Build, TheSamplesPlayFromALongPathWithSpacesAndAccents) {
  const GameFolder game("Mes jeux, été [2] #1/" + std::string(170, 'x') + " à $5");
  game.use_bouncing();
  Result result = run_holm(game, {"run", "--headless", "--ticks", "60", "--dump",
                                  game.path("d.json"), "--report", game.path("r.json")});
  ASSERT_EQ(result.status, 0) << result.errors;
  const Json::Value report = game.read_json("r.json");
  EXPECT_EQ(report["tick"], 60);
  EXPECT_EQ(report["entities"], 1001);
  EXPECT_THAT(report["plugins"].getMemberNames(), ElementsAre("bounce", "motion"));
  const Json::Value entities = game.read_json("d.json")["entities"];
  ASSERT_EQ(entities.size(), 1001);
  EXPECT_NEAR(entities[0]["components"]["motion.Position"]["x"].asDouble(), 3, 1e-4);
  EXPECT_NEAR(entities[1000]["components"]["motion.Position"]["y"].asDouble(), 1, 1e-4);

  const Json::Value command = game.read_json("build/compile_commands.json")[0];
  EXPECT_EQ(command["file"], game.path("plugins/bounce/bounce.cpp").string());
  EXPECT_THAT(command["arguments"].toStyledString(), HasSubstr("/build/work/bounce/include"));

  // The builds move with the game.
  const GameFolder moved;
  fs::rename(game.path(), moved.path());
  EXPECT_THAT(build(moved), IsEmpty());
  moved.write("scenes/start.json", R"({"entities": [
    {"count": 5, "components": {"Position": {}, "Velocity": {"y": -1}}},
    {"components": {"Position": {}}}]})");
  result = run_holm(moved, {"run", "--ticks", "2", "--report", "-"});
  EXPECT_EQ(result.json()["entities"], 1) << "bounce despawns whatever falls";
}

TEST(Build, RebuildsExactlyWhatAChangeReaches) {
  const GameFolder game;
  game.write("game.toml", "name = 'test'\nplugins = ['top']");
  game.write("headers/speed.hpp", "constexpr int kSpeed = 1;");
  game.add_package("base");
  game.write("plugins/base/src/base.cpp", R"(#include <holm/holm.hpp>
    #include "../../../headers/speed.hpp"
    #include "types.hpp"
    int elsewhere();
    HOLM_PLUGIN(plugin) { elsewhere(); })");
  game.write("plugins/base/elsewhere.cpp", "int elsewhere() { return 1; }");
  game.write("plugins/base/types.hpp", "struct Mass { float kg = 1; }; HOLM_COMPONENT(Mass, kg);");
  game.add_package("kit", "deps.base = '*'");
  game.add_package("top", "deps.kit = '*'");
  game.write("plugins/top/top.cpp", R"(#include <deps/base.hpp>
    #include <holm/holm.hpp>
    HOLM_PLUGIN(plugin) { static_assert(deps::base::Mass{}.kg == 1, "the default is stale"); })");

  // Of two at once, one builds and the other finds its work done.
  Holm rival(game, {"build", "--json"});
  std::vector<std::string> all = build(game);
  for (const std::string& name : built(rival.wait())) all.push_back(name);
  EXPECT_THAT(all, ElementsAre("base", "top"));

  game.write("plugins/base/README.md", "Notes");
  fs::last_write_time(game.path("plugins/top/top.cpp"), fs::file_time_type::clock::now());
  EXPECT_THAT(build(game), IsEmpty());

  game.write("headers/speed.hpp", "constexpr int kSpeed = 2;");
  EXPECT_THAT(build(game), ElementsAre("base"));
  EXPECT_THAT(game.list("build/packages/base"), SizeIs(1));

  game.write("plugins/base/types.hpp", "struct Mass { float kg = 2; }; HOLM_COMPONENT(Mass, kg);");
  const Result result = run_holm(game, {"build"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr("plugins/top/top.cpp:3:"), HasSubstr("the default is stale"),
                    HasSubstr(R"(plugins/top/manifest.toml:1: "top" does not build)")));
}

TEST(Build, UsesAPackagesOwnCMakeLists) {
  const GameFolder game("a game");
  game.write("game.toml", "name = 'test'\nplugins = ['plugins/*']");
  game.add_package("own");
  game.write("plugins/own/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
    project(own CXX)
    add_executable(own own.cpp)
    target_compile_definitions(own PRIVATE GREETING="hello from CMake")
    target_link_libraries(own PRIVATE holm::sdk))");
  game.write("plugins/own/unlisted.cpp", "not C++");
  game.write("plugins/own/own.cpp", R"(#include <cstdio>
    #include <holm/holm.hpp>
    HOLM_PLUGIN(plugin) { std::puts(GREETING); })");
  const Result result = run_holm(game, {"run", "--ticks", "1"});
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_EQ(result.output, "[own] hello from CMake\n");
  EXPECT_THAT(build(game), IsEmpty());
}

TEST(Build, RunsAManifestsCommandsInACopyOfThePackage) {
  const GameFolder game;
  game.use_specimen();
  game.add_package("specimen", "build = ['sh', 'make.sh']\nrun = ['sh', '-c', './made; exit']");
  game.write("plugins/specimen/make.sh", "ln -s '" HOLM_SPECIMEN "' made");
  EXPECT_EQ(run_holm(game, {"run", "--ticks", "1"}).status, 0);
  EXPECT_THAT(game.list("plugins/specimen"), ElementsAre("make.sh", "manifest.toml"));
  EXPECT_THAT(build(game), IsEmpty());
  EXPECT_THAT(built(run_holm(game, {"build", "--json"}, {"CXXFLAGS=-DOTHER"})),
              ElementsAre("specimen"));

  game.write("plugins/specimen/make.sh", "echo no luck; exit 7");
  const Result result = run_holm(game, {"build"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("no luck\nsh ended with exit status 7\n"));
  EXPECT_THAT(game.list("build/packages/specimen"), SizeIs(1)) << "the last good build stays";
}

TEST(Build, AShippedPackageIsBuiltOnceForAllGames) {
  const GameFolder cache;
  const std::vector<std::string> environment{"HOLM_CACHE=" + cache.path().string(), "CXXFLAGS=-O0"};
  const GameFolder first;
  const GameFolder second;
  for (const GameFolder* game : {&first, &second})
    game->write("game.toml", "name = 'test'\n[player]");
  Holm rival(second, {"build", "--json"}, environment);
  std::vector<std::string> all = built(run_holm(first, {"build", "--json"}, environment));
  for (const std::string& name : built(rival.wait())) all.push_back(name);
  EXPECT_THAT(all, ElementsAre("player"));
  EXPECT_THAT(cache.list("packages/player"), SizeIs(1));
  EXPECT_THAT(first.list("build/packages"), IsEmpty());
  EXPECT_THAT(first.read_json("build/compile_commands.json")[0]["file"].asString(),
              HasSubstr("/plugins/player/"));
}

TEST(Build, TheSharedStoreKeepsWhatIsHeldOrWasUsedLately) {
  const GameFolder cache;
  const BuildStore store({.shipped_builds = cache.path()}, "kit", [] {});
  const auto recipe = [](int variant) { return Digest().add(std::to_string(variant)); };
  const auto publish = [&](int variant) {
    StoredBuild stored = store.publish("kit", store.stage("kit"), recipe(variant), {});
    fs::last_write_time(stored.folder,
                        fs::file_time_type::clock::now() - std::chrono::hours(100 - variant));
    return stored;
  };
  const StoredBuild held = publish(0);
  for (int variant = 1; variant < 11; ++variant) publish(variant);
  ASSERT_TRUE(store.find("kit", recipe(1)));
  store.prune();
  for (int variant = 0; variant < 11; ++variant) {
    EXPECT_EQ(store.find("kit", recipe(variant)).has_value(), variant != 2 && variant != 3)
        << variant;
  }
}

TEST(Build, AnOptionalDependencyHasAHeaderOnlyWhileItIsInTheGame) {
  const GameFolder game;
  game.use_specimen();
  game.add_package(
      "probe",
      "deps.specimen = { optional = true }\nbuild = ['sh', 'make.sh']\nrun = ['" HOLM_SPECIMEN
      "']");
  game.write("plugins/probe/make.sh", R"(ls "${HOLM_INCLUDE_PATH%%:*}/deps" > headers)");
  const auto headers = [&] {
    const Json::Value probe = run_holm(game, {"build", "--json"}).json()["packages"]["probe"];
    return game.read(probe["folder"].asString() + "/files/headers");
  };
  EXPECT_EQ(headers(), "core.hpp\nspecimen.hpp\n");
  game.write("game.toml", "name = 'test'\nplugins = ['probe']");
  EXPECT_EQ(headers(), "core.hpp\n");
}

TEST(Build, SaysWhatItCannotBuildWith) {
  const GameFolder game;
  game.use_bouncing();
  game.add_package("wind");
  game.write("plugins/wind/wind.cc", "");
  const Result result = run_holm(game, {"build"}, {"CXX=no-such-compiler"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, AllOf(HasSubstr(R"(no C++ compiler "no-such-compiler")"),
                                   HasSubstr("manifest.toml:1: no rule to build wind.cc")));
}

}  // namespace
}  // namespace holm::tools
