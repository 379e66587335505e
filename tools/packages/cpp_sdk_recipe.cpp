#include "tools/bindings/cpp_header.hpp"
#include "tools/packages/cpp_recipes.hpp"

namespace holm::tools {

GeneratedFiles CppSdkRecipe::bindings(const BuildSite& site) const {
  GeneratedFiles headers;
  for (const Dependency& dependency : site.dependencies) {
    if (dependency.declarations == nullptr) continue;
    headers["deps/" + dependency.name + ".hpp"] = cpp_header(*dependency.declarations);
  }
  if (site.itself != nullptr)
    headers["deps/" + manifest().name + ".hpp"] = cpp_header(*site.itself);
  return headers;
}

void CppSdkRecipe::describe(Digest& key, const BuildSite& site, const Toolchain& toolchain) const {
  key.add(toolchain.identity().hex());
  for (const Dependency& dependency : site.dependencies) {
    if (!dependency.exports.empty()) key.add(shorten(dependency.exports, site.base).string());
  }
  for (const fs::path& library : site.libraries) key.add(shorten(library, site.base).string());
}

std::vector<fs::path> CppSdkRecipe::include_folders(const BuildSite& site,
                                                    const Installation& holm) const {
  std::vector<fs::path> folders{site.bindings};
  folders.insert(folders.end(), holm.sdk_includes.begin(), holm.sdk_includes.end());
  if (const fs::path own = manifest().folder / kExports; fs::is_directory(own)) {
    folders.push_back(own);
  }
  for (const Dependency& dependency : site.dependencies) {
    if (!dependency.exports.empty()) folders.push_back(dependency.exports);
  }
  return folders;
}

std::vector<std::string> CppSdkRecipe::compile_flags(const BuildSite& site,
                                                     const Toolchain& toolchain) {
  std::vector<std::string> flags = toolchain.compile_flags();
  if (site.sanitized) {
    flags.insert(flags.end(), {"-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                               "-fno-omit-frame-pointer"});
  }
  return flags;
}

}  // namespace holm::tools
