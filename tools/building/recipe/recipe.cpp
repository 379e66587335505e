#include "tools/building/recipe/recipe.hpp"

#include <algorithm>

#include "tools/os/error.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {

void BuildLog::warn(const std::string& text) {
  if (!warnings.empty() && !text.empty()) warnings += '\n';
  warnings += text;
}

PackageFolder::PackageFolder(const Manifest& manifest)
    : manifest(manifest), files(files_to_build(manifest)) {}

bool PackageFolder::has(const fs::path& file) const {
  return std::ranges::binary_search(files, file);
}

Start Recipe::start(const fs::path& files, const BuildJob& /*job*/) const {
  return {.command = {files / manifest().name}};
}

std::optional<Launch> Recipe::build_tests(const BuildJob& /*job*/, Toolchain& /*toolchain*/) const {
  return std::nullopt;
}

std::vector<CompileCommand> Recipe::compile_commands(const BuildJob& /*job*/,
                                                     const Toolchain& /*toolchain*/) const {
  return {};
}

void describe_files(Digest& key, const fs::path& folder, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    const fs::path path = folder / file;
    std::error_code ignored;
    const bool executable =
        (fs::status(path, ignored).permissions() & fs::perms::owner_exec) != fs::perms::none;
    key.add(file.string()).add(executable ? "x" : "").add_file(path);
  }
}

bool has_changed_since(const fs::path& file, fs::file_time_type time) {
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(file, error);
  // A time in the future comes from another machine's clock, and tells nothing.
  return error || (written > time && written <= fs::file_time_type::clock::now());
}

}  // namespace holm::tools
