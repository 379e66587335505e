#include "tools/packages/package_builder.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/content/game_content.hpp"
#include "tools/os/consultation.hpp"
#include "tools/os/error.hpp"
#include "tools/packages/cpp_recipes.hpp"
#include "tools/packages/folders.hpp"
#include "tools/packages/standbys.hpp"

namespace holm::tools {
namespace {

// Changes with the layout of a build's folder, or with the way in which one is made.
constexpr const char* kBuildFormat = "2";

constexpr int kMostAttempts = 3;

// A file that stays the same keeps its time stamp, which Cargo and Ninja go by.
void write_bindings(const fs::path& folder, const GeneratedFiles& files) {
  fs::create_directories(folder / "deps");
  std::vector<fs::path> stale;
  for (const fs::directory_entry& old : fs::recursive_directory_iterator(folder)) {
    if (!old.is_directory() && !files.contains(shorten(old, folder))) stale.push_back(old);
  }
  for (const fs::path& file : stale) fs::remove(file);
  for (const auto& [name, text] : files) write_file(folder / name, text);
}

void make_room(BuildSite& site, const fs::path& folder, const Recipe& recipe) {
  site.output = folder / kBuildFiles;
  site.scratch = folder / "scratch";
  fs::create_directories(site.output);
  fs::create_directories(site.scratch);
  write_bindings(site.bindings, recipe.bindings(site));
}

// Not in the game's order, which would make a build stale whenever `plugins` is reordered. A
// package needs more than any that it needs, and so comes after them.
std::vector<std::size_t> needs_in_build_order(const Package& package,
                                              const Composition& composition) {
  std::vector<std::size_t> needs(package.needs.begin(), package.needs.end());
  std::ranges::sort(needs, {}, [&](std::size_t position) {
    const Package& needed = composition.packages[position];
    return std::pair(needed.needs.size(), needed.manifest.name);
  });
  return needs;
}

}  // namespace

PackageBuilder::PackageBuilder(Workshop& workshop, const std::vector<Build>& builds,
                               std::size_t position, bool sanitized)
    : workshop_(workshop),
      package_(workshop.composition.packages[position]),
      manifest_(package_.manifest),
      imports_{.cache = workshop.toolchain.holm().shipped_builds, .sanitized = sanitized} {
  for (const std::size_t need : needs_in_build_order(package_, workshop.composition)) {
    const Manifest& needed = workshop.composition.packages[need].manifest;
    const Build& build = builds[need];
    Dependency& dependency = imports_.dependencies.emplace_back(Dependency{.name = needed.name});
    if (!build.declarations.package().empty()) dependency.declarations = &build.declarations;
    if (workshop.schemas && needed.name == kContentPackage) {
      if (!workshop.schemas->is_whole) {
        throw Error(
            absl::StrCat(manifest_.place.text(), ": ", quote(manifest_.name),
                         " cannot be built while a schema has a mistake; `holm check` lists them"));
      }
      content_ =
          content_as_seen(package_, workshop.composition, *workshop.schemas, build.declarations);
      dependency.declarations = &content_;
    }
    if (fs::is_directory(needed.folder / kExports)) dependency.exports = needed.folder / kExports;
    if (build.library.folder.empty()) continue;
    imports_.libraries.insert(imports_.libraries.begin(),
                              build.library.folder / kBuildFiles / kLibraryName);
  }
}

Build PackageBuilder::build() {
  auto [library, is_new] = build_library();
  Build build{.package = manifest_.name,
              .version = manifest_.version->text,
              .is_ready = true,
              .is_new = is_new,
              .library = std::move(library)};
  const std::unique_ptr<Recipe> recipe = choose_recipe(manifest_);
  if (!recipe) return build;

  const std::string name = manifest_.name + (imports_.sanitized ? ".sanitized" : "");
  Obtained plugin = obtain({*recipe, name, true});
  build.is_new |= plugin.is_new;
  build.stored = std::move(plugin.stored);
  const Start start =
      recipe->start(build.stored.folder / kBuildFiles, site_in(workshop_.store, name));
  build.plugin = plugin_in(build.stored.folder, start);
  if (package_.origin.kind == Origin::Kind::kPath) build.standby = start.standby;
  const std::optional<std::string> bytes = read_file(build.stored.folder / kDeclarations);
  if (!bytes || !build.declarations.ParseFromString(*bytes) ||
      build.declarations.package() != manifest_.name) {
    throw Error(shorten(build.stored.folder, workshop_.game.folder).string() +
                " is damaged; remove it");
  }
  return build;
}

PackageBuilder::Obtained PackageBuilder::build_library() {
  if (!fs::is_directory(manifest_.folder / kExports)) return {};
  const std::unique_ptr<Recipe> recipe = cpp_library_recipe(PackageFolder(manifest_));
  if (!recipe) return {};
  Obtained library =
      obtain({*recipe, manifest_.name + (imports_.sanitized ? ".exports.sanitized" : ".exports")});
  imports_.libraries.insert(imports_.libraries.begin(),
                            library.stored.folder / kBuildFiles / kLibraryName);
  return library;
}

std::optional<Launch> PackageBuilder::build_tests(const v1::Declarations& itself) {
  const Obtained library = build_library();
  const std::unique_ptr<Recipe> recipe = choose_recipe(manifest_);
  if (!recipe) return std::nullopt;
  BuildSite site = site_in(workshop_.store, manifest_.name);
  site.itself = &itself;
  fs::remove_all(site.workspace / kTests);
  make_room(site, site.workspace / kTests, *recipe);
  std::optional<Launch> tests;
  try {
    tests = recipe->build_tests(site, workshop_.toolchain);
  } catch (const Error& error) {
    throw complaint(error.what(), "has tests that do not build");
  }
  if (!tests) return tests;
  if (tests->directory.empty()) tests->directory = manifest_.folder;
  tests->environment.push_back("HOLM_GAME=" + workshop_.game.folder.string());
  return tests;
}

PackageBuilder::Obtained PackageBuilder::obtain(const Product& product) {
  std::optional<BuildStore> shared;
  if (package_.origin.kind == Origin::Kind::kShipped) {
    shared.emplace(workshop_.toolchain.holm(), product.name,
                   [&] { workshop_.say("Waiting for another game to build " + manifest_.name); });
  }
  const BuildStore& store = shared ? *shared : workshop_.store;
  const BuildSite site = site_in(store, product.name);
  // Before the build, since an editor needs them most while the package does not compile.
  workshop_.note(product.recipe.compile_commands(site, workshop_.toolchain));
  if (auto stored = store.find(product.name, key_of(product, site))) return {std::move(*stored)};
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    std::optional<StoredBuild> stored = make(product, store, site);
    if (!stored) continue;
    if (shared) shared->prune();
    return {std::move(*stored), true};
  }
  throw Error(absl::StrCat(manifest_.place.text(), ": the files of ", quote(manifest_.name),
                           " keep changing while it is built; have its build write only to the "
                           "working directory"));
}

// Empty if a file changed on the way, since the build might then not match its hash.
std::optional<StoredBuild> PackageBuilder::make(const Product& product, const BuildStore& store,
                                                BuildSite site) {
  workshop_.say("Building " + product.name);
  const fs::path staged = store.stage(product.name);
  const fs::file_time_type started = fs::file_time_type::clock::now();
  const Digest key = key_of(product, site);
  make_room(site, staged, product.recipe);
  // A `run` command may read any file of the package, so a build has its own copy of them all.
  if (product.is_plugin && !manifest_.run.empty()) {
    copy_files(manifest_.folder, files_to_build(manifest_), site.output);
  }

  BuildLog log;
  try {
    log = product.recipe.build(site, workshop_.toolchain);
  } catch (const Error& error) {
    throw complaint(error.what(), "does not build");
  }
  if (!log.warnings.empty()) workshop_.say(log.warnings);
  fs::remove_all(site.scratch);
  if (product.is_plugin) {
    write_file(staged / kDeclarations,
               declare(staged, product.recipe.start(site.output, site)).SerializeAsString());
  }

  std::set<fs::path> inputs;
  for (const fs::path& spelling : log.inputs) {
    const fs::path path = site.base / spelling;
    if (shorten(path, site.workspace) != path) continue;  // Generated from the key.
    if (has_changed_since(path, started)) return std::nullopt;
    inputs.insert(shorten(path, site.base));
  }
  if (key_of(product, site).hex() != key.hex()) return std::nullopt;
  return store.publish(product.name, staged, key, inputs);
}

BuildSite PackageBuilder::site_in(const BuildStore& store, const std::string& name) const {
  BuildSite site = imports_;
  site.base = store.base();
  site.workspace = store.workspace(name);
  site.bindings = site.workspace / "include";
  return site;
}

// A dependency counts by its types and its exports, so a change to its plugin's code rebuilds no
// dependent. The folder counts since a build's inputs are in it.
Digest PackageBuilder::key_of(const Product& product, const BuildSite& site) const {
  Digest key;
  key.add(kBuildFormat).add(product.name).add(shorten(manifest_.folder, site.base).string());
  for (const auto* command : {&manifest_.build, &manifest_.run}) {
    key.add(std::to_string(command->size()));
    for (const std::string& word : *command) {
      key.add(word);
      // A program that is made elsewhere may come to declare other types.
      std::error_code ignored;
      if (word.starts_with('/') && fs::is_regular_file(word, ignored)) key.add_file(word);
    }
  }
  if (product.is_plugin && !manifest_.run.empty()) {
    describe_files(key, manifest_.folder, files_to_build(manifest_));
  }
  product.recipe.describe(key, site, workshop_.toolchain);
  for (const auto& [name, text] : product.recipe.bindings(site)) key.add(name.string()).add(text);
  for (const Dependency& dependency : site.dependencies) {
    if (dependency.declarations == nullptr) continue;
    for (const v1::Type& type : dependency.declarations->types()) key.add(type.SerializeAsString());
  }
  return key;
}

v1::PluginSpec PackageBuilder::plugin_in(const fs::path& folder, const Start& start) const {
  const bool has_own_command = !manifest_.run.empty();
  const std::vector<std::string>& command = has_own_command ? manifest_.run : start.command;
  v1::PluginSpec plugin;
  plugin.set_name(manifest_.name);
  plugin.mutable_former_names()->Assign(manifest_.former_names.begin(),
                                        manifest_.former_names.end());
  plugin.set_build(folder);
  plugin.mutable_command()->Assign(command.begin(), command.end());
  plugin.set_directory(has_own_command ? folder / kBuildFiles : workshop_.game.folder);
  plugin.add_environment("HOLM_GAME=" + workshop_.game.folder.string());
  for (const std::string& variable : start.environment) plugin.add_environment(variable);
  return plugin;
}

v1::Declarations PackageBuilder::declare(const fs::path& folder, const Start& start) const {
  v1::GameSpec spec = spec_without_plugins(workshop_.game, workshop_.composition);
  spec.set_declare_only(true);
  *spec.add_plugins() = plugin_in(folder, start);
  for (const Dependency& dependency : imports_.dependencies) {
    if (dependency.declarations == nullptr) continue;
    spec.mutable_types()->MergeFrom(dependency.declarations->types());
  }
  const fs::path& kernel = workshop_.toolchain.holm().kernel;
  if (workshop_.standbys != nullptr) {
    if (auto heard = workshop_.standbys->hear(start.standby, spec, kernel)) return *heard;
  }
  spec.mutable_plugins(0)->add_environment("HOLM_DECLARE_ONLY=1");
  const Consultation answer = consult_kernel(kernel, spec);
  if (answer.outcome.declarations_size() == 1) return answer.outcome.declarations(0);
  throw complaint(answer.refusal, "does not start");
}

Mistaken PackageBuilder::complaint(const std::string& output, const char* failure) const {
  return Mistaken({Mistake{
      absl::StrCat(manifest_.place.text(), ": ", quote(manifest_.name), " ", failure), output}});
}

}  // namespace holm::tools
