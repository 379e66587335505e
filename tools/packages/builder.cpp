#include "tools/packages/builder.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <future>
#include <map>

#include "tools/bindings/cpp_header.hpp"
#include "tools/os/error.hpp"
#include "tools/os/kernel_process.hpp"
#include "tools/packages/recipe.hpp"

namespace holm::tools {
namespace {

// Inside a build's folder.
constexpr const char* kFiles = "files";
constexpr const char* kDeclarations = "declarations.pb";

constexpr int kMostAttempts = 3;

class Builder {
 public:
  Builder(const GameFile& game, const Composition& composition, const Installation& holm,
          const Progress& progress)
      : game_(game),
        composition_(composition),
        progress_(progress),
        toolchain_(holm),
        store_(game.folder, [&] { progress("Waiting for another build of this game"); }),
        builds_(composition.packages.size()) {}

  std::vector<Build> build_all() {
    // Each says whether its package was built. One whose dependency failed is not even tried.
    std::vector<std::shared_future<bool>> done;
    std::vector<std::string> failures(builds_.size());
    done.reserve(builds_.size());
    for (std::size_t i = 0; i < builds_.size(); ++i) {
      done.push_back(std::async(std::launch::async, [this, i, earlier = done, &failures] {
        const Package& package = composition_.packages[i];
        if (!std::ranges::all_of(package.needs, [&](std::size_t j) { return earlier[j].get(); })) {
          return false;
        }
        try {
          builds_[i] = build(package);
          return true;
        } catch (const std::exception& error) {
          failures[i] = error.what();
          return false;
        }
      }));
    }
    for (const auto& result : done) result.wait();
    std::erase(failures, "");
    if (!failures.empty()) throw Error(absl::StrJoin(failures, "\n"));
    store_.prune();
    return std::move(builds_);
  }

 private:
  /// What a package gets from its dependencies.
  struct Imports {
    std::map<std::string, std::string> headers;  ///< By file name.
    v1::GameSpec spec;                           ///< With their types.
  };

  Build build(const Package& package) {
    const Manifest& manifest = package.manifest;
    Build build{.package = manifest.name, .version = manifest.version->text};
    if (!Recipe(manifest).has_code()) return build;

    const Imports imports = imports_of(package);
    std::optional<StoredBuild> stored = store_.find(manifest.name, describe(manifest, imports));
    build.is_new = !stored;
    for (int attempt = 0; !stored; ++attempt) {
      if (attempt == kMostAttempts) {
        throw Error(absl::StrCat(manifest.place.text(), ": the files of ", quote(manifest.name),
                                 " keep changing while it is built; have its build write only to "
                                 "the working directory"));
      }
      stored = make(manifest, imports);
    }
    build.stored = std::move(*stored);
    build.plugin = plugin_in(build.stored.folder, manifest);
    const std::optional<std::string> bytes = read_file(build.stored.folder / kDeclarations);
    if (!bytes || !build.declarations.ParseFromString(*bytes) ||
        build.declarations.package() != manifest.name) {
      throw Error(shorten(build.stored.folder, game_.folder).string() + " is damaged; remove it");
    }
    return build;
  }

  Imports imports_of(const Package& package) const {
    Imports imports{.spec = spec_without_plugins(game_, composition_)};
    for (const std::size_t position : package.needs) {
      const Build& dependency = builds_[position];
      if (!dependency.has_code()) continue;
      imports.headers[dependency.package + ".hpp"] = cpp_header(dependency.declarations);
      imports.spec.mutable_types()->MergeFrom(dependency.declarations.types());
    }
    return imports;
  }

  // A dependency counts by its types alone, so a change to its code rebuilds no dependent.
  Digest describe(const Manifest& manifest, const Imports& imports) const {
    Digest digest = toolchain_.identity();
    Recipe(manifest).describe(digest);
    for (const auto& [name, text] : imports.headers) digest.add(name).add(text);
    for (const v1::Type& type : imports.spec.types()) digest.add(type.SerializeAsString());
    return digest;
  }

  // Empty if a file changed on the way, since the build might then not match its hash.
  std::optional<StoredBuild> make(const Manifest& manifest, const Imports& imports) {
    say("Building " + manifest.name);
    const fs::path staged = store_.stage(manifest.name);
    const fs::file_time_type started = fs::file_time_type::clock::now();
    const Digest recipe = describe(manifest, imports);
    const BuildSite site{.game_folder = game_.folder,
                         .output = staged / kFiles,
                         .scratch = staged / "scratch",
                         .workspace = store_.workspace(manifest.name),
                         .bindings = store_.workspace(manifest.name) / "include"};
    fs::create_directory(site.output);
    fs::create_directory(site.scratch);
    write_bindings(site.bindings / "deps", imports);

    BuildLog log;
    try {
      log = Recipe(manifest).build(site, toolchain_);
    } catch (const Error& error) {
      throw Error(absl::StrCat(error.what(), "\n", manifest.place.text(), ": ",
                               quote(manifest.name), " does not build; see above"));
    }
    if (!log.warnings.empty()) say(log.warnings);
    fs::remove_all(site.scratch);
    write_file(staged / kDeclarations, declare(manifest, staged, imports).SerializeAsString());

    std::set<fs::path> inputs;
    for (const fs::path& spelling : log.inputs) {
      const fs::path path = game_.folder / spelling;
      if (shorten(path, site.workspace) != path) continue;  // Generated from the recipe.
      std::error_code ignored;
      const fs::file_time_type changed = fs::last_write_time(path, ignored);
      if (changed > started && changed <= fs::file_time_type::clock::now()) return std::nullopt;
      inputs.insert(shorten(path, game_.folder));
    }
    if (describe(manifest, imports).hex() != recipe.hex()) return std::nullopt;
    return store_.publish(manifest.name, staged, recipe, inputs);
  }

  static void write_bindings(const fs::path& folder, const Imports& imports) {
    fs::create_directories(folder);
    for (const fs::directory_entry& old : fs::directory_iterator(folder)) {
      if (!imports.headers.contains(old.path().filename())) fs::remove(old.path());
    }
    for (const auto& [name, text] : imports.headers) write_file(folder / name, text);
  }

  v1::Declarations declare(const Manifest& manifest, const fs::path& folder,
                           const Imports& imports) const {
    v1::GameSpec spec = imports.spec;
    spec.set_declare_only(true);
    *spec.add_plugins() = plugin_in(folder, manifest);
    const Transcript transcript;
    KernelProcess kernel(toolchain_.holm().kernel, spec, transcript.descriptor());
    v1::Outcome outcome;
    kernel.wait_until_listening();
    const Exit exit = kernel.wait_until_ended(outcome);
    if (exit.ok() && outcome.declarations_size() == 1) return outcome.declarations(0);
    const std::string output = transcript.text();
    throw Error(absl::StrCat(output.empty() ? "the kernel ended with " + exit.describe() : output,
                             "\n", manifest.place.text(), ": ", quote(manifest.name),
                             " does not start; see above"));
  }

  v1::PluginSpec plugin_in(const fs::path& folder, const Manifest& manifest) const {
    v1::PluginSpec plugin;
    plugin.set_name(manifest.name);
    plugin.add_environment("HOLM_GAME=" + game_.folder.string());
    if (manifest.run.empty()) {
      plugin.add_command(folder / kFiles / manifest.name);
      plugin.set_directory(game_.folder);
    } else {
      plugin.mutable_command()->Assign(manifest.run.begin(), manifest.run.end());
      plugin.set_directory(folder / kFiles);
    }
    return plugin;
  }

  void say(const std::string& text) {
    const std::lock_guard lock(progress_mutex_);
    progress_(text);
  }

  const GameFile& game_;
  const Composition& composition_;
  const Progress& progress_;
  std::mutex progress_mutex_;
  Toolchain toolchain_;
  BuildStore store_;
  std::vector<Build> builds_;  ///< Each is written by one thread, before its dependents start.
};

}  // namespace

v1::GameSpec spec_without_plugins(const GameFile& game, const Composition& composition) {
  v1::GameSpec spec;
  for (const std::string& name : composition.stages.fixed) {
    v1::StageSpec& stage = *spec.add_stages();
    stage.set_name(name);
    stage.set_is_default(name == composition.stages.default_stage);
  }
  for (const std::string& name : composition.absent) spec.add_absent_packages(name);
  spec.mutable_faults()->set_deadline_seconds(game.deadline_seconds);
  spec.mutable_faults()->set_startup_seconds(game.startup_seconds);
  spec.mutable_faults()->set_no_rollback(!game.rollback);
  spec.set_tick_rate(game.tick_rate);
  return spec;
}

std::vector<Build> build_packages(const GameFile& game, const Composition& composition,
                                  const Installation& holm, const Progress& progress) {
  return Builder(game, composition, holm, progress).build_all();
}

}  // namespace holm::tools
