// Packages with a plugin.py. A build is copies, laid out as bridges/python/holm/__main__.py
// expects:
//
//   package/        the package's files
//   generated/      the Python package `deps`
//   exports/NAME/   what each dependency exports
#include "tools/packages/python_recipe.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tools/bindings/python_modules.hpp"
#include "tools/packages/folders.hpp"
#include "tools/packages/python_environment.hpp"

namespace holm::tools {
namespace {

bool is_module(const fs::path& file) { return file.extension() == ".py"; }

struct Exports {
  const Dependency* dependency;
  std::vector<fs::path> files;
};

// Those that have a Python module.
std::vector<Exports> python_exports(const BuildSite& site) {
  std::vector<Exports> found;
  for (const Dependency& dependency : site.dependencies) {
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

  [[nodiscard]] GeneratedFiles bindings(const BuildSite& site) const override {
    std::vector<const v1::Declarations*> packages;
    for (const Dependency& dependency : site.dependencies) {
      if (dependency.declarations != nullptr) packages.push_back(dependency.declarations);
    }
    if (site.itself != nullptr) packages.push_back(site.itself);
    GeneratedFiles files;
    for (auto& [name, text] : python_modules(packages)) files["deps/" + name] = std::move(text);
    return files;
  }

  void describe(Digest& key, const BuildSite& site, const Toolchain& /*toolchain*/) const override {
    key.add(environment(site).interpreter().string());
    describe_files(key, sdk_, package_files(sdk_));
    describe_files(key, manifest().folder, files_);
    for (const Exports& exports : python_exports(site)) {
      key.add(exports.dependency->name);
      describe_files(key, exports.dependency->exports, exports.files);
    }
  }

  BuildLog build(const BuildSite& site, Toolchain& toolchain) const override {
    const PythonEnvironment made = environment(site);
    made.make(site.scratch, toolchain);
    copy_modules(site);
    return {.inputs = made.proofs()};
  }

  [[nodiscard]] Start start(const fs::path& files, const BuildSite& site) const override {
    return start_in(environment(site), files, site);
  }

  std::optional<Launch> build_tests(const BuildSite& site, Toolchain& toolchain) const override {
    const auto is_test = [](const fs::path& file) {
      return *file.begin() == kTests && is_module(file);
    };
    if (std::ranges::none_of(package().files, is_test)) return std::nullopt;
    const PythonEnvironment made = environment(site, /*for_tests=*/true);
    made.make(site.scratch, toolchain);
    copy_modules(site);
    Start start = start_in(made, site.output, site);
    start.command.emplace_back("--pytest");
    return Launch{.command = std::move(start.command),
                  .directory = manifest().folder,
                  .environment = std::move(start.environment)};
  }

 private:
  [[nodiscard]] PythonEnvironment environment(const BuildSite& site, bool for_tests = false) const {
    std::vector<PythonRequirements> lists;
    for (const Exports& exports : python_exports(site)) {
      lists.push_back(PythonRequirements::in(exports.dependency->exports));
    }
    if (for_tests) lists.push_back(PythonRequirements::in(manifest().folder / kTests));
    lists.push_back(PythonRequirements::in(manifest().folder / kExports));
    lists.push_back(PythonRequirements::in(manifest().folder));
    return {site.cache, sdk_, std::move(lists), for_tests};
  }

  void copy_modules(const BuildSite& site) const {
    copy_files(manifest().folder, files_, site.output / "package");
    for (const auto& [name, text] : bindings(site))
      write_file(site.output / "generated" / name, text);
    for (const auto& [dependency, files] : python_exports(site)) {
      copy_files(dependency->exports, files, site.output / "exports" / dependency->name);
    }
  }

  // The game's folder is the working directory, and -P keeps it out of the path.
  [[nodiscard]] Start start_in(const PythonEnvironment& environment, const fs::path& files,
                               const BuildSite& site) const {
    Start start{
        .command = {environment.interpreter(), "-P", "-m", "holm", files, manifest().folder},
        .environment = {"PYTHONPATH=" + sdk_.string(), "PYTHONHASHSEED=0", "PYTHONUTF8=1",
                        "PYTHONHOME=", "PYTHONDONTWRITEBYTECODE="},
        .standby = {environment.interpreter(), "-P", "-m", "holm", "--standby"}};
    for (const Exports& exports : python_exports(site)) {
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
