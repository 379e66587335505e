#include "tools/bindings/cpp_header.hpp"
#include "tools/building/cpp/cpp_recipes.hpp"

namespace holm::tools {

GeneratedFiles CppSdkRecipe::bindings(const BuildJob& job) const {
  GeneratedFiles headers;
  for (const Dependency& dependency : job.dependencies) {
    if (dependency.declarations == nullptr) continue;
    headers["deps/" + dependency.name + ".hpp"] = cpp_header(*dependency.declarations);
  }
  if (job.itself != nullptr) headers["deps/" + manifest().name + ".hpp"] = cpp_header(*job.itself);
  return headers;
}

void CppSdkRecipe::describe(Digest& key, const BuildJob& job, const Toolchain& toolchain) const {
  key.add(toolchain.identity().hex());
  for (const Dependency& dependency : job.dependencies) {
    if (!dependency.exports.empty()) key.add(shorten(dependency.exports, job.base).string());
  }
  for (const fs::path& library : job.libraries) key.add(shorten(library, job.base).string());
}

std::vector<fs::path> CppSdkRecipe::include_folders(const BuildJob& job,
                                                    const Installation& holm) const {
  std::vector<fs::path> folders{job.bindings};
  folders.insert(folders.end(), holm.sdk_includes.begin(), holm.sdk_includes.end());
  if (const fs::path own = manifest().folder / kExports; fs::is_directory(own)) {
    folders.push_back(own);
  }
  for (const Dependency& dependency : job.dependencies) {
    if (!dependency.exports.empty()) folders.push_back(dependency.exports);
  }
  return folders;
}

std::vector<std::string> CppSdkRecipe::compile_flags(const BuildJob& job,
                                                     const Toolchain& toolchain) {
  std::vector<std::string> flags = toolchain.compile_flags();
  if (job.sanitized) {
    flags.insert(flags.end(), {"-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                               "-fno-omit-frame-pointer"});
  }
  return flags;
}

}  // namespace holm::tools
