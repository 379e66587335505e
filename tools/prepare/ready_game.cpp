#include "tools/prepare/ready_game.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/os/error.hpp"
#include "tools/os/kernel_query.hpp"
#include "tools/prepare/content_spec.hpp"
#include "tools/prepare/exported_game.hpp"
#include "tools/prepare/scene_library.hpp"
#include "tools/resolve/name_precedence.hpp"
#include "tools/resolve/presets.hpp"

namespace holm::tools {
namespace {

void set_options(Build& build, const std::vector<const OptionTable*>& tables, ErrorList& errors) {
  const auto& types = build.declarations.types();
  const auto type = std::find_if(types.begin(), types.end(), [](const v1::Type& each) {
    return each.role() == v1::ROLE_OPTIONS;
  });
  if (type != types.end()) {
    *build.plugin.mutable_options() = compile_options(*type, tables, errors);
    return;
  }
  for (const OptionTable* table : tables) {
    if (table->leaves.empty()) continue;
    errors.add(table->package.place,
               absl::StrCat(
                   quote(build.package), " has no options; ",
                   build.has_code() ? "remove them" : "set those of the packages that it brings"));
  }
}

void add_override(const SystemChange& change, v1::GameSpec& spec) {
  v1::SystemOverride& added = *spec.add_overrides();
  added.set_system(change.system.text);
  added.set_origin(change.system.place.text());
  added.set_disabled(!change.enabled);
  added.set_stage(change.stage);
  if (change.before)
    added.mutable_before()->mutable_names()->Assign(change.before->begin(), change.before->end());
  if (change.after)
    added.mutable_after()->mutable_names()->Assign(change.after->begin(), change.after->end());
}

// The scenes keep only their names, which a plugin may look for as it starts.
KernelReply query_plan(v1::GameSpec& game, const std::set<std::string>& scenes,
                       const Installation& holm) {
  v1::GameSpec heavy;
  const auto swap_scenes = [&] {
    heavy.mutable_scene()->Swap(game.mutable_scene());
    heavy.mutable_scenes()->Swap(game.mutable_scenes());
  };
  swap_scenes();
  v1::GameSpec spec = game;
  swap_scenes();
  for (const std::string& name : scenes) spec.add_scenes()->set_name(name);
  spec.set_plan_only(true);
  return query_kernel(holm.kernel, spec);
}

std::size_t position_of(const std::string& package, const ReadyGame& game) {
  std::vector<std::string> known;
  for (const Build& build : game.builds) {
    if (build.package == package) return known.size();
    known.push_back(build.package);
  }
  throw Error(absl::StrCat("the game has no package ", quote(package), "; ",
                           suggest_or_list(package, known, "packages")));
}

}  // namespace

ReadyGame specify_game(InstalledGame installed, ErrorList& errors) {
  ReadyGame game{std::move(installed)};
  const OptionLayers layers = layer_options(game.file, game.composition, errors);
  v1::GameSpec& spec = game.spec = spec_without_plugins(game.file, game.composition);
  spec.set_directory(game.file.folder);
  spec.set_capsules(game.file.folder / "build/capsules");
  for (const SystemChange& change : game.file.systems) add_override(change, spec);
  std::ranges::copy(spec.types(), std::back_inserter(game.types));
  specify_content(game, errors);
  for (Build& build : game.builds) {
    if (!build.is_ready) continue;
    if (layers.contains(build.package)) set_options(build, layers.at(build.package), errors);
    if (!build.has_code()) continue;
    *spec.add_plugins() = build.plugin;
    std::ranges::copy(build.declarations.types(), std::back_inserter(game.types));
  }
  write_precedence(game.file.folder, game.composition, game.types);
  return game;
}

ReadyGame prepare_game(const fs::path& folder, const Installation& holm, const Progress& progress,
                       const Preparation& how) {
  ErrorList errors;
  if (std::optional<ReadyGame> exported = open_export(folder)) {
    if (how.checks_content) check_content(*exported, errors);
    errors.raise();
    return *std::move(exported);
  }
  ReadyGame game = specify_game(
      install_game(folder, holm, progress, how.locking, errors, nullptr, how.borrowed), errors);
  v1::GameSpec& spec = game.spec;
  std::set<std::string> lacking = game.composition.missing;
  for (const Build& build : game.builds) {
    if (!build.is_ready) lacking.insert(build.package);
  }

  // Without all the types, a valid scene would seem full of errors.
  const std::vector<SceneFile> files = find_scene_files(game.file, game.composition);
  if (lacking.empty() && game.composition.has_every_entry) {
    game.warnings = compile_scenes(game.file, game.composition, files, game.types, spec, errors);
  }
  if (how.checks_content && game.composition.missing.empty()) check_content(game, errors);
  if (errors.count() == 0) return game;

  for (const std::string& package : lacking) spec.add_absent_packages(package);
  std::set<std::string> scenes;
  for (const SceneFile& file : files) scenes.insert(file.name);
  if (!spec.plugins().empty() || !spec.overrides().empty()) {
    const std::string refusal = query_plan(spec, scenes, holm).refusal;
    if (!refusal.empty()) errors.add_report(refusal);
  }
  errors.raise();
  return game;
}

Build build_sanitized(const ReadyGame& game, const std::string& package, const Installation& holm,
                      const Progress& progress) {
  const std::size_t position = position_of(package, game);
  const BuildStore store = lock_game(game.file.folder, progress);
  Build build =
      build_sanitized({game.file, game.composition, store, holm, progress}, game.builds, position);
  *build.plugin.mutable_options() = game.builds[position].plugin.options();
  return build;
}

std::optional<Launch> build_tests(const ReadyGame& game, const std::string& package,
                                  const Installation& holm, const Progress& progress) {
  const BuildStore store = lock_game(game.file.folder, progress);
  return build_tests({game.file, game.composition, store, holm, progress}, game.builds,
                     position_of(package, game));
}

v1::Plan plan_of(ReadyGame& game, const Installation& holm) {
  std::set<std::string> scenes;
  for (const v1::SceneSpec& scene : game.spec.scenes()) scenes.insert(scene.name());
  const KernelReply answer = query_plan(game.spec, scenes, holm);
  if (!answer.refusal.empty()) throw Error(answer.refusal);
  return answer.outcome.plan();
}

}  // namespace holm::tools
