#include "tools/prepare/models/model_check.hpp"

#include <absl/strings/str_cat.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <set>

#include "libs/content/records/lookups.hpp"
#include "libs/content/schemas/rules.hpp"
#include "libs/gltf/reader.hpp"
#include "tools/prepare/models/asset_files.hpp"
#include "tools/prepare/models/scene_fields.hpp"
#include "tools/prepare/scene_library.hpp"

namespace holm::tools {
namespace {

/// A field that names a node or a clip, in the model that the entity or its parent has.
struct PartRule {
  enum class Owner : std::uint8_t { kEntity, kParent, kEither };

  std::string word;
  TextField part;
  std::vector<TextField> models;  ///< The first that the owner has counts.
  Owner owner = Owner::kEntity;
};

std::vector<PartRule> part_rules() {
  const TextField mesh{"renderer.Mesh", {"model"}};
  const std::vector<TextField> animated{{"transform.Model", {"file"}}, mesh};
  using enum PartRule::Owner;
  return {{"node", {"renderer.Mesh", {"node"}}, {mesh}},
          {"node", {"physics.Collider", {"node"}}, {{"physics.Collider", {"model"}}}},
          {"node", {"animation.RootMotion", {"node"}}, animated},
          {"node", {"animation.Attach", {"node"}}, animated, kParent},
          {"node", {"animation.Layer", {"mask"}}, animated, kParent},
          {"clip", {"animation.Animation", {"clip"}}, animated, kEither},
          {"clip", {"animation.Animation", {"mix", "clip"}}, animated, kEither},
          {"clip", {"animation.Animation", {"markers", "clip"}}, animated, kEither}};
}

/// What is left of a model once it has been read.
struct ModelParts {
  std::string error;
  std::map<std::string, std::set<std::string>> names;  ///< By PartRule::word.
};

ModelParts read_parts(const fs::path& path, gltf::Detail detail) try {
  std::vector<std::string> dependencies;
  const gltf::Model model = gltf::read(path, detail, dependencies);
  for (const gltf::Image& image : model.images) {
    const auto size = static_cast<int>(image.bytes.size());
    if (detail == gltf::Detail::kEverything &&
        stbi_info_from_memory(image.bytes.data(), size, nullptr, nullptr, nullptr) == 0) {
      return {absl::StrCat("its image ", quote(image.name), " is not a PNG or a JPEG")};
    }
  }
  ModelParts parts;
  for (const gltf::Node& node : model.nodes) parts.names["node"].insert(node.name);
  for (const gltf::Clip& clip : model.clips) parts.names["clip"].insert(clip.name);
  return parts;
} catch (const std::runtime_error& error) {
  return {error.what()};
}

class ModelChecker {
 public:
  ModelChecker(const InstalledGame& game, const content::Content& content)
      : game_(game.file), content_(content), assets_(find_assets(game.file, game.composition)) {
    for (const auto& [name, asset] : assets_) asset_names_.push_back(name);
    for (const content::AssetUse& use : content.assets) {
      if (is_model_name(use.path)) open(use.path, [&] { return use.where.place(); });
    }
  }

  void check_scene(const v1::Snapshot& scene, const SceneFile& file) {
    scene_ = file;
    node_names_.clear();
    each_text(scene, {"transform.Name", {"text"}},
              [&](const FieldText& name) { node_names_.insert(name.text); });
    for (const PartRule& rule : part_rules()) apply(rule, scene);
    if (!file.is_model) return;
    for (const auto& rule : content_.schemas.rules) {
      if (rule->scope != content::ReferenceRule::Scope::kType || rule->pattern) continue;
      each_text(scene, {rule->subject, rule->field},
                [&](const FieldText& name) { check_extra(*rule, name.text); });
    }
  }

  Diagnostics finish() && {
    for (const auto& [name, asset] : assets_) {
      if (!asset.package.empty() || !is_model_name(name) || opened_.contains(name)) continue;
      const std::string error = read_parts(asset.path, gltf::Detail::kNodes).error;
      if (error.empty()) continue;
      found_.warn({shorten(asset.path, game_.folder)}, "asset",
                  "the model cannot be used: " + error);
    }
    found_.sort();
    return std::move(found_);
  }

 private:
  void apply(const PartRule& rule, const v1::Snapshot& scene) {
    std::map<layout::EntityId, std::string> models;
    std::set<std::string> names;
    for (const TextField& field : rule.models) {
      each_text(scene, field, [&](const FieldText& model) {
        models.emplace(model.entity, model.text);
        names.insert(model.text);
      });
    }
    // Each model is a scene that names itself, whether the game uses it or not.
    names.erase(scene_.name);
    for (const std::string& name : names) open(name, [&] { return place_of(name); });
    each_text(scene, rule.part, [&](const FieldText& part) {
      const bool is_own = rule.owner == PartRule::Owner::kEntity ||
                          (rule.owner == PartRule::Owner::kEither && models.contains(part.entity));
      const auto model = models.find(is_own ? part.entity : part.parent);
      if (model != models.end()) check_part(rule.word, part.text, model->second);
    });
  }

  static std::string normal_name(const std::string& name) {
    return fs::path(name).lexically_normal();
  }

  /// A compiled scene has no lines, so this is where its file first has the word.
  [[nodiscard]] Place place_of(const std::string& word) const {
    TextFile file{shorten(scene_.path, game_.folder)};
    if (!scene_.is_model) file.text = read_file(scene_.path).value_or("");
    const std::size_t at = file.text.find(json_string(word));
    return file.place(at == std::string::npos ? 0 : at);
  }

  /// A model that is missing is reported with the other assets.
  void open(const std::string& name, const std::function<Place()>& place) {
    const auto asset = assets_.find(normal_name(name));
    if (asset == assets_.end() || opened_.contains(asset->first)) return;
    const ModelParts& parts = opened_[asset->first] =
        read_parts(asset->second.path, gltf::Detail::kEverything);
    if (parts.error.empty()) return;
    found_.add(place(), "asset", absl::StrCat(quote(name), " cannot be used: ", parts.error));
  }

  void check_part(const std::string& word, const std::string& part, const std::string& model) {
    if (word == "node" && model == scene_.name && node_names_.contains(part)) return;
    open(model, [&] { return place_of(model); });
    const auto parts = opened_.find(normal_name(model));
    if (parts == opened_.end() || !parts->second.error.empty()) return;
    const std::set<std::string>& known = parts->second.names[word];
    const std::string cause = absl::StrCat(quote(model), " has no ", word, " ", quote(part));
    if (known.contains(part) || !is_news(cause)) return;
    found_.add(place_of(part), "asset",
               cause + "; " + suggest_or_list(part, {known.begin(), known.end()}, word + "s"));
  }

  /// The content has looked at scenes' files for these, but not at models.
  void check_extra(const content::ReferenceRule& rule, const std::string& name) {
    std::string cause;
    std::vector<std::string> ids;
    const auto records = content_.records.find(rule.collection);
    if (rule.mark == content::Shape::Kind::kAsset) {
      if (assets_.contains(normal_name(name)) || content::is_drawn_image(name)) return;
      cause = "no asset " + quote(name);
    } else {
      if (records == content_.records.end() || records->second.find(name)) return;
      cause = absl::StrCat("no ", quote(name), " in ", rule.collection);
    }
    if (!is_news(cause)) return;
    if (records != content_.records.end()) {
      for (const content::Record& record : records->second.all) ids.push_back(record.id);
    }
    found_.add(place_of(name), "asset",
               absl::StrCat(cause, " for ", rule.subject, " in a node's extras; ",
                            suggest(name, rule.collection.empty() ? asset_names_ : ids,
                                    "correct the name, and export again")));
  }

  /// Each copy of a prefab has its errors too, and suggestions are slow.
  bool is_news(const std::string& cause) {
    return reported_.size() < ErrorList::kMost && reported_.insert(cause).second;
  }

  const GameFile& game_;
  const content::Content& content_;
  const std::map<std::string, AssetFile> assets_;
  std::vector<std::string> asset_names_;
  std::map<std::string, ModelParts> opened_;
  std::set<std::string> reported_;
  SceneFile scene_;                   ///< The one that is being checked.
  std::set<std::string> node_names_;  ///< In that.
  Diagnostics found_;
};

}  // namespace

Diagnostics check_models(const InstalledGame& game, const v1::GameSpec& spec,
                         const content::Content& content) {
  ModelChecker checker(game, content);
  std::map<std::string, const v1::Snapshot*> compiled;
  for (const v1::SceneSpec& scene : spec.scenes()) compiled[scene.name()] = &scene.scene();
  std::vector<SceneFile> files = find_scene_files(game.file, game.composition);
  // Models and then prefabs come before scenes, so an error is named in the file that has it.
  std::ranges::stable_partition(files, &SceneFile::is_model);
  for (const SceneFile& file : files) {
    if (compiled.contains(file.name)) checker.check_scene(*compiled[file.name], file);
  }
  if (game.file.world) checker.check_scene(spec.scene(), {.path = *game.file.world});
  return std::move(checker).finish();
}

}  // namespace holm::tools
