#include "tools/os/installation.hpp"

#include <unistd.h>

#include <cstdlib>

namespace holm::tools {
namespace {

std::filesystem::path path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::filesystem::path place_for_builds(const std::filesystem::path& engine_build,
                                       bool is_installed) {
  if (const auto chosen = path_in("HOLM_CACHE"); !chosen.empty())
    return std::filesystem::absolute(chosen);
  std::filesystem::path beside = engine_build / "shipped";
  if (!is_installed &&
      ::access((std::filesystem::exists(beside) ? beside : engine_build).c_str(), W_OK) == 0)
    return beside;
  if (const auto cache = path_in("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "holm";
  if (const auto home = path_in("HOME"); home.is_absolute()) return home / ".cache/holm";
  return beside;
}

}  // namespace

Installation Installation::of_this_program() {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  auto source = programs.parent_path() / "source";
  const bool is_installed = std::filesystem::exists(source / "plugins/core");
  if (!is_installed)
    source = std::filesystem::weakly_canonical(programs / HOLM_SOURCE_FROM_PROGRAMS);
  // The build folder may be a link, or may have moved alone.
  if (!std::filesystem::exists(source / "plugins/core")) source = HOLM_SOURCE;
  return {.kernel = programs / "holm-kernel",
          .sdk_library = programs.parent_path() / "lib/libholm-sdk.so",
          .sdk_includes = {source / "plugin-sdk/include", source / "proto",
                           source / "libs/polling/include"},
          .shipped_packages = source / "plugins",
          .shipped_builds = place_for_builds(programs.parent_path(), is_installed),
          .editor = programs.parent_path() / "share/holm/editor",
          .source = source};
}

}  // namespace holm::tools
