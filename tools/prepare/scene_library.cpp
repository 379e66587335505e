#include "tools/prepare/scene_library.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/game/scenes/scene_reader.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/os/digest.hpp"
#include "tools/os/error.hpp"
#include "tools/prepare/models/asset_files.hpp"
#include "tools/prepare/models/model_cache.hpp"
#include "tools/resolve/name_precedence.hpp"

namespace holm::tools {
namespace {

constexpr std::size_t kDeepestPrefab = 64;
// The spec is one message, which holds 2 GiB.
constexpr std::uint64_t kLargestTotal = std::uint64_t{1900} << 20U;

void add_files(const fs::path& home, const std::string& package, std::vector<SceneFile>& files) {
  for (const char* folder : {"prefabs", "scenes"}) {
    std::vector<fs::path> paths;
    std::error_code error;
    const auto options = fs::directory_options::skip_permission_denied |
                         fs::directory_options::follow_directory_symlink;
    for (fs::recursive_directory_iterator at(home / folder, options, error), end; at != end;
         at.increment(error)) {
      const std::string inner = shorten(at->path(), home);
      if (at->path().filename().string().starts_with('.') || !is_utf8(inner)) {
        at.disable_recursion_pending();
      } else if (at->path().extension() == ".json" && at->is_regular_file(error)) {
        paths.push_back(at->path());
      }
    }
    std::ranges::sort(paths);
    for (const fs::path& path : paths) {
      const std::string name = shorten(path, home / folder).replace_extension();
      files.push_back({package.empty() ? name : absl::StrCat(package, ".", name), package, path,
                       shorten(path, home)});
    }
  }
}

class Library {
 public:
  Library(const GameFile& game, const Composition& composition, std::span<const SceneFile> files,
          std::span<const v1::Type> types)
      : game_(game),
        composition_(composition),
        types_(types),
        models_(game.folder, digest_of_names(composition, types)) {
    items_.reserve(files.size() + 1);
    for (const SceneFile& file : files) items_.push_back({.file = file});
    if (!game.world) return;
    const auto found = std::ranges::find_if(items_, [&](const Item& item) {
      std::error_code ignored;
      return fs::equivalent(item.file.path, *game.world, ignored);
    });
    world_ =
        found != items_.end() ? &*found : &items_.emplace_back(Item{.file = {.path = *game.world}});
  }

  std::vector<std::string> fill(v1::GameSpec& spec, ErrorList& errors) {
    for (Item& item : items_) compile(item);
    models_.remove_unused();
    for (Item& item : items_) {
      if (&item == world_ || item.file.inner.string().starts_with("prefabs/")) require(item);
    }
    const bool has_world = world_ != nullptr && world_->scene;
    std::uint64_t total = has_world ? world_->scene->snapshot.ByteSizeLong() : 0;
    std::vector<std::string> warnings;
    for (Item* item : required_first()) {
      if (item->is_required || item->is_meant_as_scene) {
        std::ranges::copy(item->warnings, std::back_inserter(warnings));
      } else if (!item->scene) {
        continue;
      }
      const Item* twin = offered_[item->file.name];
      if (item->scene) name_lost_resources(*item, warnings);
      if (!item->scene && item->is_required) {
        errors.add_report(item->report);
      } else if (!item->scene) {
        warnings.push_back(left_out(*item, item->report.substr(0, item->report.find('\n'))));
      } else if (item->file.name.empty()) {
        continue;
      } else if (twin != nullptr) {
        warnings.push_back(
            left_out(*item, absl::StrCat("its name, ", quote(item->file.name), ", is taken by ",
                                         shown(*twin), "; rename one")));
      } else {
        v1::SceneSpec& offered = *spec.add_scenes();
        offer(*item, offered);
        total += offered.ByteSizeLong();
        if (total <= kLargestTotal) continue;
        errors.add({shown(*item)},
                   absl::StrCat("with this one, the scenes take more than ", kLargestTotal >> 20U,
                                " MiB together; move some out of scenes/ and prefabs/"));
        break;
      }
    }
    if (has_world) *spec.mutable_scene() = std::move(world_->scene->snapshot);
    return warnings;
  }

 private:
  struct Item {
    SceneFile file;
    bool is_begun = false;
    bool is_required = false;
    std::optional<CompiledScene> scene;
    std::string report;  ///< If that is empty, why.
    std::vector<std::string> warnings;
    bool is_meant_as_scene = true;
    std::vector<Item*> uses;
    std::set<std::string> resources;  ///< The types of those that it sets.
  };

  [[nodiscard]] std::string shown(const Item& item) const {
    return shorten(item.file.path, game_.folder);
  }

  [[nodiscard]] std::string left_out(const Item& item, const std::string& reason) const {
    return absl::StrCat("systems cannot spawn ", shown(item), ": ", reason);
  }

  // Where names clash, a possible leftover is the one to give way.
  std::vector<Item*> required_first() {
    std::vector<Item*> order;
    order.reserve(items_.size());
    for (Item& item : items_) order.push_back(&item);
    std::ranges::stable_partition(order, &Item::is_required);
    return order;
  }

  void offer(Item& item, v1::SceneSpec& offered) {
    offered_[item.file.name] = &item;
    offered.set_name(item.file.name);
    if (item.file.package.empty()) offered.set_path(item.file.inner);
    CompiledScene& scene = *item.scene;
    if (&item == world_) {
      *offered.mutable_scene() = scene.snapshot;
    } else {
      *offered.mutable_scene() = std::move(scene.snapshot);
    }
    if (scene.names.empty()) return;
    for (std::uint32_t i = 0; i < scene.size; ++i) offered.add_entities();
    // A copy's root has the copy's id and its own, and the shorter sorts first.
    for (const auto& [name, index] : scene.names) {
      std::string& slot = *offered.mutable_entities(static_cast<int>(index));
      if (slot.empty() && is_utf8(name)) slot = name;
    }
  }

  void name_lost_resources(const Item& user, std::vector<std::string>& warnings) const {
    for (const Item* prefab : user.uses) {
      std::vector<std::string> lost;
      std::ranges::set_difference(prefab->resources, user.resources, std::back_inserter(lost));
      if (lost.empty()) continue;
      warnings.push_back(absl::StrCat(shown(user), ":1: the prefab ", quote(prefab->file.name),
                                      " comes without its resources ", absl::StrJoin(lost, ", "),
                                      "; set them in this file, or remove them from ",
                                      shown(*prefab)));
    }
  }

  static void require(Item& item) {
    if (std::exchange(item.is_required, true)) return;
    for (Item* used : item.uses) require(*used);
  }

  const TypeNames& type_names_in(const std::string& package) {
    if (!type_names_.contains(package))
      type_names_.try_emplace(package, types_, precedence_in(composition_, package));
    return type_names_.at(package);
  }

  void compile_as_model(Item& item) {
    ModelScene model = models_.compile({item.file.name, item.file.path, shown(item)}, types_,
                                       type_names_in(item.file.package));
    item.scene = std::move(model.scene);
    item.report = std::move(model.report);
    item.warnings = std::move(model.warnings);
    item.is_meant_as_scene = model.has_components;
  }

  void compile(Item& item) {
    if (std::exchange(item.is_begun, true)) return;
    if (item.file.is_model) return compile_as_model(item);
    chain_.push_back(&item);
    try {
      ErrorList errors;
      std::optional<TextFile> text =
          TextFile::read(item.file.path, game_.folder, kLargestSceneFile, errors);
      errors.raise();
      item.scene = read_scene(std::move(*text), type_names_in(item.file.package),
                              [&](const std::string& name) { return use(item, name); });
      const v1::Snapshot& snapshot = item.scene->snapshot;
      for (const v1::Snapshot::Resource& resource : snapshot.resources())
        item.resources.insert(snapshot.types(static_cast<int>(resource.type())).name());
    } catch (const Error& error) {
      item.report = error.what();
    }
    chain_.pop_back();
  }

  FoundPrefab use(Item& user, const std::string& name) {
    const std::vector<Item*>& meanings = meanings_of(user.file.package, name);
    if (meanings.size() != 1) return {.error = explain(name, meanings)};
    Item& prefab = *meanings.front();
    if (const auto start = std::ranges::find(chain_, &prefab); start != chain_.end()) {
      const auto add_name = [](std::string* out, const Item* item) { *out += item->file.name; };
      return {.error = absl::StrCat("a cycle of prefabs, ",
                                    absl::StrJoin(start, chain_.end(), " -> ", add_name), " -> ",
                                    prefab.file.name, R"(; remove one "prefab" from the cycle)")};
    }
    if (chain_.size() > kDeepestPrefab) {
      return {.error = absl::StrCat("prefabs are nested too deeply; the limit is ", kDeepestPrefab,
                                    " levels")};
    }
    if (std::ranges::count(user.uses, &prefab) == 0) user.uses.push_back(&prefab);
    compile(prefab);
    if (prefab.scene) return {&*prefab.scene};
    return {.error =
                absl::StrCat("the prefab ", quote(name), " has an error; correct ", shown(prefab))};
  }

  // The user's own files come first, then full names, then names without their package.
  const std::vector<Item*>& meanings_of(const std::string& package, const std::string& name) {
    const auto [known, added] = meanings_.try_emplace({package, name});
    std::vector<Item*>& found = known->second;
    if (!added) return found;
    const auto bare = [](const SceneFile& file) {
      return file.name.substr(file.package.empty() || file.is_model ? 0 : file.package.size() + 1);
    };
    const auto search = [&](const auto& matches) {
      if (!found.empty()) return;
      for (Item& item : items_) {
        if (!item.file.name.empty() && matches(item.file)) found.push_back(&item);
      }
    };
    const fs::path path = fs::path(name).lexically_normal();
    search([&](const SceneFile& file) {
      return file.package == package && (bare(file) == name || file.inner == path);
    });
    search(
        [&](const SceneFile& file) { return file.name == (file.is_model ? path.native() : name); });
    search([&](const SceneFile& file) { return bare(file) == name; });
    precedence_in(composition_, package).keep_highest_ranked(found, [](const Item* item) {
      return item->file.package + '.';
    });
    // Of one name in both folders, prefabs/ is listed first, and wins.
    found.erase(
        std::ranges::unique(found, {}, [](const Item* item) { return item->file.name; }).begin(),
        found.end());
    return found;
  }

  [[nodiscard]] std::string explain(const std::string& name,
                                    const std::vector<Item*>& meanings) const {
    std::vector<std::string> names;
    names.reserve(items_.size());
    for (const Item* item : meanings) names.push_back(item->file.name);
    if (!names.empty())
      return absl::StrCat(quote(name), " is ambiguous; write one of ", quote_all(names));
    for (const Item& item : items_) {
      if (!item.file.name.empty()) names.push_back(item.file.name);
    }
    const std::string stem = name.ends_with(".json") ? fs::path(name).stem().string() : name;
    return absl::StrCat(
        "no prefab ", quote(name), "; ",
        suggest(stem, names,
                is_model_name(name) ? "put the file in assets/, and give its path from there"
                                    : "put its file in prefabs/"));
  }

  const GameFile& game_;
  const Composition& composition_;
  const std::span<const v1::Type> types_;
  ModelCache models_;
  std::map<std::string, TypeNames> type_names_;  ///< As each package's files see them.
  std::vector<Item> items_;  ///< A world outside the folders is one too, with no name.
  Item* world_ = nullptr;
  std::vector<const Item*> chain_;
  std::map<std::pair<std::string, std::string>, std::vector<Item*>> meanings_;
  std::map<std::string, const Item*> offered_;
};

}  // namespace

std::vector<SceneFile> find_scene_files(const GameFile& game, const Composition& composition) {
  std::vector<SceneFile> files;
  add_files(game.folder, "", files);
  for (const Package& package : composition.packages) {
    add_files(package.manifest.folder, package.manifest.name, files);
  }
  for (const auto& [name, asset] : find_assets(game, composition)) {
    if (is_model_name(name))
      files.push_back({name, asset.package, asset.path, fs::path("assets") / name, true});
  }
  return files;
}

std::string digest_of_names(const Composition& composition, std::span<const v1::Type> types) {
  Digest digest;
  for (const v1::Type& type : types) digest.add(type.SerializeAsString());
  for (const Package& package : composition.packages)
    digest.add(package.manifest.name).add(package.origin.word());
  return digest.hex();
}

std::vector<std::string> compile_scenes(const GameFile& game, const Composition& composition,
                                        std::span<const SceneFile> files,
                                        std::span<const v1::Type> types, v1::GameSpec& spec,
                                        ErrorList& errors) {
  return Library(game, composition, files, types).fill(spec, errors);
}

}  // namespace holm::tools
