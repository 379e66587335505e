// Packages whose manifest has the commands. The builder has put a copy of their files in the
// output.
#include <absl/strings/str_join.h>

#include "tools/building/cpp/cpp_recipes.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

std::string search_path(const std::vector<fs::path>& paths) {
  return absl::StrJoin(paths, ":", [](std::string* out, const fs::path& path) { *out += path; });
}

class CommandRecipe : public CppSdkRecipe {
 public:
  explicit CommandRecipe(const PackageFolder& package) : CppSdkRecipe(package) {}

  // Nothing tells which of the exported files the command reads.
  void describe(Digest& key, const BuildJob& job, const Toolchain& toolchain) const override {
    CppSdkRecipe::describe(key, job, toolchain);
    for (const Dependency& dependency : job.dependencies) {
      if (dependency.exports.empty()) continue;
      describe_files(key, dependency.exports, package_files(dependency.exports));
    }
  }

  BuildLog build(const BuildJob& job, Toolchain& toolchain) const override {
    if (manifest().build.empty()) return {};
    const Installation& holm = toolchain.holm();
    toolchain.run({.command = manifest().build,
                   .directory = job.output,
                   .environment = {"HOLM_INCLUDE_PATH=" + search_path(include_folders(job, holm)),
                                   "HOLM_LIBRARIES=" + search_path(job.libraries),
                                   "HOLM_SDK_LIBRARY=" + holm.sdk_library.string(),
                                   job.sanitized ? "HOLM_SANITIZE=1" : "HOLM_SANITIZE="}});
    return {};
  }
};

}  // namespace

std::unique_ptr<Recipe> build_command_recipe(const PackageFolder& package) {
  return package.manifest.build.empty() ? nullptr : std::make_unique<CommandRecipe>(package);
}

std::unique_ptr<Recipe> run_command_recipe(const PackageFolder& package) {
  return package.manifest.run.empty() ? nullptr : std::make_unique<CommandRecipe>(package);
}

}  // namespace holm::tools
