// Packages with a plugin.py. A build is copies, laid out as bridges/python/holm/__main__.py
// expects:
//
//   package/        the package's files
//   generated/      the Python package `deps`
//   exports/NAME/   what each dependency exports
#include "tools/building/python/python_recipe.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/bindings/python_modules.hpp"
#include "tools/building/python/python_environment.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

bool is_module(const fs::path& file) { return file.extension() == ".py"; }

struct Exports {
  const Dependency* dependency;
  std::vector<fs::path> files;
};

// Those that have a Python module.
std::vector<Exports> python_exports(const BuildJob& job) {
  std::vector<Exports> found;
  for (const Dependency& dependency : job.dependencies) {
    if (dependency.exports.empty()) continue;
    std::vector<fs::path> files = package_files(dependency.exports);
    if (std::ranges::any_of(files, is_module)) found.push_back({&dependency, std::move(files)});
  }
  return found;
}

class PythonRecipe : public Recipe {
 public:
  explicit PythonRecipe(const PackageFolder& package)
      : Recipe(package), sdk_(python_sdk(Installation::of_this_program())) {
    std::ranges::copy_if(package.files, std::back_inserter(files_),
                         [](const fs::path& file) { return *file.begin() != kTests; });
  }

  [[nodiscard]] GeneratedFiles bindings(const BuildJob& job) const override {
    std::vector<const v1::Declarations*> packages;
    for (const Dependency& dependency : job.dependencies) {
      if (dependency.declarations != nullptr) packages.push_back(dependency.declarations);
    }
    if (job.itself != nullptr) packages.push_back(job.itself);
    GeneratedFiles files;
    for (auto& [name, text] : python_modules(packages)) files["deps/" + name] = std::move(text);
    return files;
  }

  void describe(Digest& key, const BuildJob& job, const Toolchain& /*toolchain*/) const override {
    key.add(environment(job).interpreter().string());
    describe_files(key, sdk_, package_files(sdk_));
    describe_files(key, manifest().folder, files_);
    for (const Exports& exports : python_exports(job)) {
      key.add(exports.dependency->name);
      describe_files(key, exports.dependency->exports, exports.files);
    }
  }

  BuildLog build(const BuildJob& job, Toolchain& toolchain) const override {
    const PythonEnvironment made = environment(job);
    made.make(job.scratch, toolchain);
    copy_modules(job);
    return {.inputs = made.marker_files()};
  }

  [[nodiscard]] Start start(const fs::path& files, const BuildJob& job) const override {
    return start_in(environment(job), files, job);
  }

  std::optional<Launch> build_tests(const BuildJob& job, Toolchain& toolchain) const override {
    const auto is_test = [](const fs::path& file) {
      return *file.begin() == kTests && is_module(file);
    };
    if (std::ranges::none_of(package().files, is_test)) return std::nullopt;
    const PythonEnvironment made = environment(job, /*for_tests=*/true);
    made.make(job.scratch, toolchain);
    copy_modules(job);
    Start start = start_in(made, job.output, job);
    start.command.emplace_back("--pytest");
    return Launch{.command = std::move(start.command),
                  .directory = manifest().folder,
                  .environment = std::move(start.environment)};
  }

 private:
  [[nodiscard]] PythonEnvironment environment(const BuildJob& job, bool for_tests = false) const {
    std::vector<PythonRequirements> lists;
    for (const Exports& exports : python_exports(job)) {
      lists.push_back(PythonRequirements::in(exports.dependency->exports));
    }
    if (for_tests) lists.push_back(PythonRequirements::in(manifest().folder / kTests));
    lists.push_back(PythonRequirements::in(manifest().folder / kExports));
    lists.push_back(PythonRequirements::in(manifest().folder));
    return {job.cache, sdk_, std::move(lists), for_tests};
  }

  void copy_modules(const BuildJob& job) const {
    copy_files(manifest().folder, files_, job.output / "package");
    for (const auto& [name, text] : bindings(job))
      write_file(job.output / "generated" / name, text);
    for (const auto& [dependency, files] : python_exports(job)) {
      copy_files(dependency->exports, files, job.output / "exports" / dependency->name);
    }
  }

  // The game's folder is the working directory, and -P keeps it out of the path.
  [[nodiscard]] Start start_in(const PythonEnvironment& environment, const fs::path& files,
                               const BuildJob& job) const {
    Start start{
        .command = {environment.interpreter(), "-P", "-m", "holm", files, manifest().folder},
        .environment = {"PYTHONPATH=" + sdk_.string(), "PYTHONHASHSEED=0", "PYTHONUTF8=1",
                        "PYTHONHOME=", "PYTHONDONTWRITEBYTECODE="},
        .standby = {environment.interpreter(), "-P", "-m", "holm", "--standby"}};
    for (const Exports& exports : python_exports(job)) {
      start.command.push_back(
          absl::StrCat(exports.dependency->name, "=", exports.dependency->exports.string()));
    }
    return start;
  }

  fs::path sdk_;
  std::vector<fs::path> files_;  ///< All but the tests: the plugin may read any of them.
};

}  // namespace

std::unique_ptr<Recipe> python_recipe(const PackageFolder& package) {
  return package.has("plugin.py") ? std::make_unique<PythonRecipe>(package) : nullptr;
}

}  // namespace holm::tools
