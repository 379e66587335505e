#include "tools/prepare/scene_library.hpp"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include "tests/kernel/property.hpp"
#include "tests/tools/game/sample_types.hpp"
#include "tests/tools/game_folder.hpp"
#include "tools/game/scenes/scene.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Prefabs : public testing::Test {
 protected:
  Prefabs() {
    game_.write("game.toml", "name = 'test'\nworld = 'scenes/start.json'\nplugins = ['plugins/*']");
    write("prefabs/orc.json", R"(
      {"id": "body", "components": {"Position": {"x": 1, "y": 2}, "Named": {"name": "orc"},
                                    "Rest": {"target": "hand", "items": [{"name": "axe", "owner": "hand"}]}}},
      {"id": "hand", "parent": "body", "components": {"Rest": {"items": [{"owner": "body"}]}}})");
  }

  void write(const std::string& file, const std::string& entries) {
    game_.write(file, R"({"entities": [)" + entries + "]}");
  }

  /// The entities of a world with those entries.
  Json::Value world(const std::string& entries) {
    write("scenes/start.json", entries);
    ErrorList errors;
    const GameFile file = read_game_file(game_.path(), errors);
    const Composition composition = resolve(file, {HOLM_SHIPPED}, errors);
    spec_.Clear();
    warnings_ = compile_scenes(file, composition, find_scene_files(file, composition),
                               sample_types(), spec_, errors);
    errors.raise();
    return parse_json(write_scene(spec_.scene(), Extent::kPart))["entities"];
  }

  std::string errors(const std::string& entries) {
    try {
      world(entries);
    } catch (const Error& error) {
      return error.what();
    }
    return "none";
  }

  [[nodiscard]] std::vector<std::string> offered() const {
    std::vector<std::string> names;
    names.reserve(spec_.scenes_size());
    for (const v1::SceneSpec& scene : spec_.scenes()) names.push_back(scene.name());
    return names;
  }

  GameFolder game_;
  v1::GameSpec spec_;
  std::vector<std::string> warnings_;
};

TEST_F(Prefabs, OverridesGoOverTheRootFieldByField) {
  const Json::Value all = world(R"({"id": "camp"},
    {"prefab": "orc", "count": 2, "parent": "camp",
     "components": {"Position": {"y": 5}, "b.Tag": {}, "Named": null, "Rest": {"target": "camp"}}},
    {"prefab": "orc", "id": "chief"}, {"parent": "chief/hand"})");
  ASSERT_EQ(all.size(), 8);
  for (const int root : {1, 3}) {
    const Json::Value& components = all[root]["components"];
    EXPECT_EQ(all[root]["parent"], "0v1");
    EXPECT_THAT(components.getMemberNames(), ElementsAre("a.Position", "a.Rest", "b.Tag"));
    EXPECT_EQ(components["a.Position"], parse_json(R"({"x": 1, "y": 5})"));
    EXPECT_EQ(components["a.Rest"]["target"], "0v1");
    EXPECT_EQ(components["a.Rest"]["items"][0]["owner"], all[root + 1]["id"]);
  }
  EXPECT_EQ(all[5]["components"]["a.Named"]["name"], "orc");
  EXPECT_EQ(all[7]["parent"], "6v1");
  EXPECT_THAT(spec_.scenes(1).entities(),
              ElementsAre("camp", "", "", "", "", "chief", "chief/hand", ""));
}

TEST_F(Prefabs, ReferencesStayWithinEachCopyHoweverTheyNest) {
  ecs::check_property(30, [&] {
    std::string inner = "orc";
    unsigned orcs = 1;
    for (int level = *rc::gen::inRange(0, 4); level >= 0; --level) {
      const unsigned count = *rc::gen::element(1U, 2U, 3U);
      const std::string name = absl::StrCat("level", level);
      write(absl::StrCat("prefabs/", name, ".json"),
            absl::StrCat(R"({"prefab": ")", inner, R"(", "count": )", count, R"(}, {"count": )",
                         *rc::gen::inRange(0, 3), "}"));
      inner = name;
      orcs *= count;
    }
    const Json::Value all = world(R"({}, {"prefab": "level0"})");
    for (Json::ArrayIndex i = 0; i < all.size(); ++i) {
      if (!all[i]["components"].isMember("a.Named")) continue;
      --orcs;
      const Json::Value& rest = all[i]["components"]["a.Rest"];
      const Json::Value& hand = all[i + 1];
      RC_ASSERT(rest["target"] == hand["id"] && rest["items"][0]["owner"] == hand["id"]);
      RC_ASSERT(rest["items"][0]["name"] == "axe" && hand["parent"] == all[i]["id"]);
      RC_ASSERT(hand["components"]["a.Rest"]["items"][0]["owner"] == all[i]["id"]);
    }
    RC_ASSERT(orcs == 0U);
  });
}

TEST_F(Prefabs, GoByPlainNamesAndAPackageSeesItsOwnFirst) {
  game_.add_package("mobs");
  write("plugins/mobs/prefabs/orc.json", R"({"components": {"Named": {"name": "theirs"}}})");
  write("plugins/mobs/scenes/dens/cave.json", R"({"prefab": "orc"})");
  game_.write("prefabs/.orc.json", "an editor's");
  game_.write("prefabs/notes.txt", "");
  for (const std::string name : {"mobs.orc", "mobs.dens/cave", "dens/cave"}) {
    EXPECT_EQ(
        world(absl::StrCat(R"({"prefab": ")", name, "\"}"))[0]["components"]["a.Named"]["name"],
        "theirs");
  }
  EXPECT_EQ(world(R"({"prefab": "orc"}, {"prefab": "prefabs/orc.json"})").size(), 4);
  EXPECT_THAT(offered(), ElementsAre("orc", "start", "mobs.orc", "mobs.dens/cave"));
  EXPECT_EQ(spec_.scenes(1).scene().SerializeAsString(), spec_.scene().SerializeAsString());
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(Prefabs, ErrorsAreRefusedWhereTheyAre) {
  EXPECT_EQ(errors(R"({"prefab": "ork"}, {"prefab": "ork"})"),
            R"(scenes/start.json:1: no prefab "ork"; did you mean "orc"?)");
  EXPECT_THAT(errors(R"({"prefab": 1})"), HasSubstr(R"("prefab" cannot be 1)"));
  EXPECT_THAT(errors(R"({"prefab": "orc", "id": "a"}, {"parent": "a/hnad"})"),
              HasSubstr(R"(did you mean "a/hand"?)"));
  EXPECT_THAT(errors(R"({"prefab": "orc", "id": "a", "parent": "a/hand"})"),
              HasSubstr("its own ancestor"));
  EXPECT_THAT(errors(R"({"prefab": "orc", "count": 16000000})"), HasSubstr("too many entities"));
  write("prefabs/void.json", "");
  EXPECT_THAT(errors(R"({"prefab": "void"})"), HasSubstr("has no entity"));
  write("prefabs/egg.json", R"({"prefab": "hen"})");
  write("prefabs/hen.json", "\n{\"prefab\": \"egg\"}");
  EXPECT_THAT(errors(""), HasSubstr("prefabs/hen.json:2: a cycle of prefabs, egg -> hen -> egg"));
}

TEST_F(Prefabs, ALeftoverSceneIsOnlyLeftOutUntilSomethingUsesIt) {
  write("scenes/dump.json", R"({"components": {"gone.Type": {}}})");
  write("scenes/orc.json", "{}");
  EXPECT_EQ(world(R"({"prefab": "orc"})").size(), 2);
  EXPECT_THAT(offered(), ElementsAre("orc", "start"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr(R"(scenes/dump.json:1: no component "gone.Type")"),
                                     HasSubstr("is taken by prefabs/orc.json")));
  EXPECT_THAT(errors(R"({"prefab": "dump"})"),
              AllOf(HasSubstr("scenes/dump.json:1: "), HasSubstr("scenes/start.json:1: ")));
}

}  // namespace
}  // namespace holm::tools
