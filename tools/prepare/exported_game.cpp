#include "tools/prepare/exported_game.hpp"

#include <algorithm>

#include "libs/content/content.hpp"
#include "libs/text/json_reader.hpp"
#include "tools/game/text/json_values.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

constexpr const char* kSpecFile = "exported.pb";
constexpr const char* kPackagesFile = "exported.json";

// The manifests stay behind, since they may have the addresses of private repositories.
Json::Value json_of(const Package& package) {
  const Manifest& manifest = package.manifest;
  return object({{"name", manifest.name},
                 {"version", manifest.version.value_or(Version()).text},
                 {"description", manifest.description},
                 {"deps", list_of(manifest.deps, &Requirement::name)}});
}

Package package_from(const Json::Value& json, const fs::path& game, const Composition& earlier) {
  const std::string name = json["name"].asString();
  Package package{.manifest = {.folder = game / "packages" / name,
                               .name = name,
                               .version = Version::parse(json["version"].asString()),
                               .description = json["description"].asString()}};
  for (const Json::Value& dependency : json["deps"]) {
    package.manifest.deps.push_back({.name = dependency.asString()});
    for (std::size_t i = 0; i < earlier.packages.size(); ++i) {
      if (earlier.packages[i].manifest.name != dependency.asString()) continue;
      package.needs.insert(i);
      package.needs.insert(earlier.packages[i].needs.begin(), earlier.packages[i].needs.end());
    }
  }
  return package;
}

StageOrder order_of(const google::protobuf::RepeatedPtrField<v1::StageSpec>& stages) {
  StageOrder order;
  for (const v1::StageSpec& stage : stages) {
    order.names.push_back(stage.name());
    if (stage.is_default()) order.default_stage = stage.name();
  }
  return order;
}

Composition composition_from(const Json::Value& json, const fs::path& game,
                             const v1::GameSpec& spec) {
  Composition composition{.absent = {spec.absent_packages().begin(), spec.absent_packages().end()},
                          .stages = {order_of(spec.stages()), order_of(spec.frame_stages())}};
  for (const Json::Value& name : json["listed"]) composition.listed.push_back(name.asString());
  for (const Json::Value& package : json["packages"]) {
    composition.packages.push_back(package_from(package, game, composition));
  }
  return composition;
}

// False if one is missing or damaged.
bool read_builds(ReadyGame& game) {
  game.types.assign(game.spec.types().begin(), game.spec.types().end());
  for (const Package& package : game.composition.packages) {
    Build& build =
        game.builds.emplace_back(Build{.package = package.manifest.name,
                                       .version = package.manifest.version.value_or(Version()).text,
                                       .is_ready = true});
    const auto plugin =
        std::ranges::find(game.spec.plugins(), build.package, &v1::PluginSpec::name);
    if (plugin == game.spec.plugins().end()) continue;
    build.plugin = *plugin;
    build.stored.folder = plugin->build();
    const auto declarations = read_file(build.stored.folder / kDeclarations);
    if (!declarations || !build.declarations.ParseFromString(*declarations)) return false;
    std::ranges::copy(build.declarations.types(), std::back_inserter(game.types));
  }
  return true;
}

}  // namespace

void move_game(v1::GameSpec& spec, const Moves& moves) {
  absl::StrReplaceAll(moves, spec.mutable_directory());
  absl::StrReplaceAll(moves, spec.mutable_capsules());
  for (v1::PluginSpec& plugin : *spec.mutable_plugins()) move_paths(plugin, moves);
}

void describe_export(const fs::path& folder, const ReadyGame& game, const v1::GameSpec& spec) {
  write_file(folder / kSpecFile, spec.SerializeAsString());
  write_file(
      folder / kPackagesFile,
      content::canonical_text(object({{"name", game.file.name},
                                      {"listed", list_of(game.composition.listed)},
                                      {"packages", list_of(game.composition.packages, json_of)}})));
}

std::optional<ReadyGame> open_export(const fs::path& folder) {
  const std::optional<std::string> bytes = read_file(folder / kSpecFile);
  if (!bytes) return std::nullopt;
  const Error damaged(folder.parent_path().string() + " is damaged; copy or export it again");
  ReadyGame game;
  std::string text = read_file(folder / kPackagesFile).value_or("");
  Json::Value json;
  if (!game.spec.ParseFromString(*bytes) || text::parse_json(text, json)) throw Error(damaged);
  move_game(game.spec, {{kExportMark, folder.parent_path()}});
  game.file.folder = folder;
  game.file.tick_rate = game.spec.tick_rate();
  try {
    game.file.name = json["name"].asString();
    game.composition = composition_from(json, folder, game.spec);
  } catch (const Json::Exception&) {
    throw Error(damaged);
  }
  if (!read_builds(game)) throw Error(damaged);
  return game;
}

void refuse_export(const fs::path& folder) {
  if (!fs::exists(folder / kSpecFile)) return;
  throw Error(folder.string() +
              " is an exported game, which has no sources; do this in the game's own folder, and "
              "export it again");
}

InstalledGame inspect_game(const fs::path& folder, const Installation& holm,
                           const Progress& progress, Locking locking) {
  if (std::optional<ReadyGame> exported = open_export(folder)) return *std::move(exported);
  return resolve_game(folder, holm, progress, locking);
}

}  // namespace holm::tools
