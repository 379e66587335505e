#include "tools/building/package_builder.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/building/choose_recipe.hpp"
#include "tools/building/cpp/cpp_recipes.hpp"
#include "tools/building/standby_pool.hpp"
#include "tools/content/game_content.hpp"
#include "tools/os/error.hpp"
#include "tools/os/kernel_query.hpp"
#include "tools/resolve/folders.hpp"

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

void prepare_folders(BuildJob& job, const fs::path& folder, const Recipe& recipe) {
  job.output = folder / kBuildFiles;
  job.scratch = folder / "scratch";
  fs::create_directories(job.output);
  fs::create_directories(job.scratch);
  write_bindings(job.bindings, recipe.bindings(job));
}

// Not in the game's order, which would make a build stale whenever `plugins` is reordered. A
// package needs more than any that it needs, and so comes after them.
std::vector<std::size_t> needs_in_build_order(const Package& package,
                                              const Composition& composition) {
  std::vector<std::size_t> needs(package.needs.begin(), package.needs.end());
  // Every game has it, so every package has its types.
  for (std::size_t core = 0; core < composition.packages.size(); ++core) {
    const Package& other = composition.packages[core];
    if (other.manifest.name == "core" && !other.manifest.tags.empty() &&
        !package.needs.contains(core))
      needs.push_back(core);
  }
  std::ranges::sort(needs, {}, [&](std::size_t position) {
    const Package& needed = composition.packages[position];
    return std::pair(needed.needs.size(), needed.manifest.name);
  });
  return needs;
}

}  // namespace

PackageBuilder::PackageBuilder(BuildContext& context, const std::vector<Build>& builds,
                               std::size_t position, bool sanitized)
    : context_(context),
      package_(context.composition.packages[position]),
      manifest_(package_.manifest),
      imports_{.cache = context.toolchain.holm().shipped_builds, .sanitized = sanitized} {
  for (const std::size_t need : needs_in_build_order(package_, context.composition)) {
    const Manifest& needed = context.composition.packages[need].manifest;
    const Build& build = builds[need];
    Dependency& dependency = imports_.dependencies.emplace_back(Dependency{.name = needed.name});
    if (!needed.tags.empty()) {
      // It has no build to wait for.
      dependency.declarations = &tags_.emplace_back(declared_tags(needed));
      if (!package_.needs.contains(need)) continue;
    }
    if (!build.declarations.package().empty()) dependency.declarations = &build.declarations;
    if (context.schemas && needed.name == kContentPackage) {
      if (!context.schemas->is_whole) {
        throw Error(
            absl::StrCat(manifest_.place.text(), ": ", quote(manifest_.name),
                         " cannot be built while a schema has an error; `holm check` lists them"));
      }
      content_ =
          content_as_seen(package_, context.composition, *context.schemas, build.declarations);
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
  if (!manifest_.tags.empty()) {
    throw Error(absl::StrCat(manifest_.place.text(), ": ", quote(manifest_.name),
                             R"( has a plugin; declare its "tags" there, as components)"));
  }

  const std::string name = manifest_.name + (imports_.sanitized ? ".sanitized" : "");
  Obtained plugin = obtain({*recipe, name, true});
  build.is_new |= plugin.is_new;
  build.stored = std::move(plugin.stored);
  const Start start =
      recipe->start(build.stored.folder / kBuildFiles, job_in(context_.store, name));
  build.plugin = plugin_in(build.stored.folder, start);
  if (package_.origin.kind == Origin::Kind::kPath) build.standby = start.standby;
  const std::optional<std::string> bytes = read_file(build.stored.folder / kDeclarations);
  if (!bytes || !build.declarations.ParseFromString(*bytes) ||
      build.declarations.package() != manifest_.name) {
    throw Error(shorten(build.stored.folder, context_.game.folder).string() +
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
  BuildJob job = job_in(context_.store, manifest_.name);
  job.itself = &itself;
  fs::remove_all(job.workspace / kTests);
  prepare_folders(job, job.workspace / kTests, *recipe);
  std::optional<Launch> tests;
  try {
    tests = recipe->build_tests(job, context_.toolchain);
  } catch (const Error& error) {
    throw build_error(error.what(), "has tests that do not build");
  }
  if (!tests) return tests;
  if (tests->directory.empty()) tests->directory = manifest_.folder;
  tests->environment.push_back("HOLM_GAME=" + context_.game.folder.string());
  return tests;
}

PackageBuilder::Obtained PackageBuilder::obtain(const Product& product) {
  std::optional<BuildStore> shared;
  if (package_.origin.kind == Origin::Kind::kShipped) {
    shared.emplace(context_.toolchain.holm(), product.name,
                   [&] { context_.say("Waiting for another game to build " + manifest_.name); });
  }
  const BuildStore& store = shared ? *shared : context_.store;
  const BuildJob job = job_in(store, product.name);
  // Before the build, since an editor needs them most while the package does not compile.
  context_.note(product.recipe.compile_commands(job, context_.toolchain));
  if (auto stored = store.find(product.name, key_of(product, job))) return {std::move(*stored)};
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    std::optional<StoredBuild> stored = make(product, store, job);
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
                                                BuildJob job) {
  context_.say("Building " + product.name);
  const fs::path staged = store.stage(product.name);
  const fs::file_time_type started = fs::file_time_type::clock::now();
  const Digest key = key_of(product, job);
  prepare_folders(job, staged, product.recipe);
  // A `run` command may read any file of the package, so a build has its own copy of them all.
  if (product.is_plugin && !manifest_.run.empty()) {
    copy_files(manifest_.folder, files_to_build(manifest_), job.output);
  }

  BuildLog log;
  try {
    log = product.recipe.build(job, context_.toolchain);
  } catch (const Error& error) {
    throw build_error(error.what(), "does not build");
  }
  if (!log.warnings.empty()) context_.say(log.warnings);
  fs::remove_all(job.scratch);
  if (product.is_plugin) {
    write_file(staged / kDeclarations,
               declare(staged, product.recipe.start(job.output, job)).SerializeAsString());
  }

  std::set<fs::path> inputs;
  for (const fs::path& spelling : log.inputs) {
    const fs::path path = job.base / spelling;
    if (shorten(path, job.workspace) != path) continue;  // Generated from the key.
    if (has_changed_since(path, started)) return std::nullopt;
    inputs.insert(shorten(path, job.base));
  }
  if (key_of(product, job).hex() != key.hex()) return std::nullopt;
  return store.publish(product.name, staged, key, inputs);
}

BuildJob PackageBuilder::job_in(const BuildStore& store, const std::string& name) const {
  BuildJob job = imports_;
  job.base = store.base();
  job.workspace = store.workspace(name);
  job.bindings = job.workspace / "include";
  return job;
}

// A dependency counts by its types and its exports, so a change to its plugin's code rebuilds no
// dependent. The folder counts since a build's inputs are in it.
Digest PackageBuilder::key_of(const Product& product, const BuildJob& job) const {
  Digest key;
  key.add(kBuildFormat).add(product.name).add(shorten(manifest_.folder, job.base).string());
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
  product.recipe.describe(key, job, context_.toolchain);
  for (const auto& [name, text] : product.recipe.bindings(job)) key.add(name.string()).add(text);
  for (const Dependency& dependency : job.dependencies) {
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
  plugin.set_directory(has_own_command ? folder / kBuildFiles : context_.game.folder);
  plugin.add_environment("HOLM_GAME=" + context_.game.folder.string());
  for (const std::string& variable : start.environment) plugin.add_environment(variable);
  return plugin;
}

v1::Declarations PackageBuilder::declare(const fs::path& folder, const Start& start) const {
  v1::GameSpec spec = spec_without_plugins(context_.game, context_.composition);
  spec.set_declare_only(true);
  *spec.add_plugins() = plugin_in(folder, start);
  for (const Dependency& dependency : imports_.dependencies) {
    if (dependency.declarations == nullptr) continue;
    spec.mutable_types()->MergeFrom(dependency.declarations->types());
  }
  const fs::path& kernel = context_.toolchain.holm().kernel;
  if (context_.standbys != nullptr) {
    if (auto declared = context_.standbys->declare(start.standby, spec, kernel)) return *declared;
  }
  spec.mutable_plugins(0)->add_environment("HOLM_DECLARE_ONLY=1");
  const KernelReply answer = query_kernel(kernel, spec);
  if (answer.outcome.declarations_size() == 1) return answer.outcome.declarations(0);
  throw build_error(answer.refusal, "does not start");
}

DiagnosticError PackageBuilder::build_error(const std::string& output, const char* failure) const {
  return DiagnosticError({{.place = manifest_.place,
                           .kind = "game",
                           .cause = absl::StrCat(quote(manifest_.name), " ", failure),
                           .output = output}});
}

}  // namespace holm::tools
