#include "tools/packages/builder.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <future>
#include <map>

#include "tools/bindings/cpp_header.hpp"
#include "tools/os/consultation.hpp"
#include "tools/os/error.hpp"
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

  std::vector<Build> build_all(Mistakes& mistakes) {
    std::vector<std::shared_future<void>> done;
    std::vector<std::string> failures(builds_.size());
    done.reserve(builds_.size());
    for (std::size_t i = 0; i < builds_.size(); ++i) {
      done.push_back(std::async(std::launch::async, [this, i, earlier = done, &failures] {
        const Package& package = composition_.packages[i];
        builds_[i].package = package.manifest.name;
        const auto becomes_ready = [&](std::size_t j) {
          earlier[j].wait();
          return builds_[j].is_ready;
        };
        if (!package.is_resolved || !std::ranges::all_of(package.needs, becomes_ready)) return;
        try {
          builds_[i] = build(package);
        } catch (const std::exception& error) {
          failures[i] = error.what();
        }
      }));
    }
    for (const auto& result : done) result.wait();
    std::erase(failures, "");
    for (std::string& failure : failures) mistakes.add_report(std::move(failure));
    std::ranges::sort(commands_, {}, &CompileCommand::file);
    write_file(game_.folder / "build/compile_commands.json", compilation_database(commands_));
    // After a mistake, a build that is not in use now may be needed once it is put right.
    if (mistakes.count() == 0) store_.prune();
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
    Build build{.package = manifest.name, .version = manifest.version->text, .is_ready = true};
    if (!Recipe(manifest).has_code()) return build;

    std::optional<BuildStore> shared;
    if (package.is_shipped) {
      shared.emplace(toolchain_.holm(), manifest.name,
                     [&] { say("Waiting for another game to build " + manifest.name); });
    }
    const BuildStore& store = shared ? *shared : store_;
    note_commands(manifest, store);
    const Imports imports = imports_of(package);
    std::optional<StoredBuild> stored = store.find(manifest.name, describe(manifest, imports));
    build.is_new = !stored;
    for (int attempt = 0; !stored; ++attempt) {
      if (attempt == kMostAttempts) {
        throw Error(absl::StrCat(manifest.place.text(), ": the files of ", quote(manifest.name),
                                 " keep changing while it is built; have its build write only to "
                                 "the working directory"));
      }
      stored = make(manifest, imports, store);
    }
    if (shared && build.is_new) shared->prune();
    build.stored = std::move(*stored);
    build.plugin = plugin_in(build.stored.folder, manifest);
    const std::optional<std::string> bytes = read_file(build.stored.folder / kDeclarations);
    if (!bytes || !build.declarations.ParseFromString(*bytes) ||
        build.declarations.package() != manifest.name) {
      throw Error(shorten(build.stored.folder, game_.folder).string() + " is damaged; remove it");
    }
    return build;
  }

  static BuildSite site_of(const Manifest& manifest, const BuildStore& store) {
    return {.base = store.base(),
            .workspace = store.workspace(manifest.name),
            .bindings = store.workspace(manifest.name) / "include"};
  }

  // Before the build, since an editor needs them most while the package does not compile.
  void note_commands(const Manifest& manifest, const BuildStore& store) {
    const auto commands = Recipe(manifest).compile_commands(site_of(manifest, store), toolchain_);
    const std::lock_guard lock(mutex_);
    commands_.insert(commands_.end(), commands.begin(), commands.end());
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
  std::optional<StoredBuild> make(const Manifest& manifest, const Imports& imports,
                                  const BuildStore& store) {
    say("Building " + manifest.name);
    const fs::path staged = store.stage(manifest.name);
    const fs::file_time_type started = fs::file_time_type::clock::now();
    const Digest recipe = describe(manifest, imports);
    BuildSite site = site_of(manifest, store);
    site.output = staged / kFiles;
    site.scratch = staged / "scratch";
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
      const fs::path path = site.base / spelling;
      if (shorten(path, site.workspace) != path) continue;  // Generated from the recipe.
      std::error_code ignored;
      const fs::file_time_type changed = fs::last_write_time(path, ignored);
      if (changed > started && changed <= fs::file_time_type::clock::now()) return std::nullopt;
      inputs.insert(shorten(path, site.base));
    }
    if (describe(manifest, imports).hex() != recipe.hex()) return std::nullopt;
    return store.publish(manifest.name, staged, recipe, inputs);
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
    const Consultation answer = consult_kernel(toolchain_.holm().kernel, spec);
    if (answer.outcome.declarations_size() == 1) return answer.outcome.declarations(0);
    throw Error(absl::StrCat(answer.refusal, "\n", manifest.place.text(), ": ",
                             quote(manifest.name), " does not start; see above"));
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
    const std::lock_guard lock(mutex_);
    progress_(text);
  }

  const GameFile& game_;
  const Composition& composition_;
  const Progress& progress_;
  std::mutex mutex_;  ///< For `progress_` and `commands_`.
  std::vector<CompileCommand> commands_;
  Toolchain toolchain_;
  BuildStore store_;
  std::vector<Build> builds_;  ///< Each is written by one thread, before its dependents start.
};

}  // namespace

v1::GameSpec spec_without_plugins(const GameFile& game, const Composition& composition) {
  v1::GameSpec spec;
  const auto add_stages = [](const StageOrder& order, auto& stages) {
    for (const std::string& name : order.names) {
      v1::StageSpec& stage = *stages.Add();
      stage.set_name(name);
      stage.set_is_default(name == order.default_stage);
    }
  };
  add_stages(composition.stages.fixed, *spec.mutable_stages());
  add_stages(composition.stages.frame, *spec.mutable_frame_stages());
  for (const std::string& name : composition.absent) spec.add_absent_packages(name);
  spec.mutable_faults()->set_deadline_seconds(game.deadline_seconds);
  spec.mutable_faults()->set_startup_seconds(game.startup_seconds);
  spec.mutable_faults()->set_no_rollback(!game.rollback);
  spec.set_tick_rate(game.tick_rate);
  return spec;
}

std::vector<Build> build_packages(const GameFile& game, const Composition& composition,
                                  const Installation& holm, const Progress& progress,
                                  Mistakes& mistakes) {
  return Builder(game, composition, holm, progress).build_all(mistakes);
}

}  // namespace holm::tools
