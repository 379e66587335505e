#include "tools/os/installation.hpp"

namespace holm::tools {

Installation Installation::of_this_program() {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  auto source = std::filesystem::weakly_canonical(programs / HOLM_SOURCE_FROM_PROGRAMS);
  // The build folder may be a link, or may have moved alone.
  if (!std::filesystem::exists(source / "plugins/core")) source = HOLM_SOURCE;
  return {.kernel = programs / "holm-kernel",
          .sdk_library = programs.parent_path() / "lib/libholm-sdk.so",
          .sdk_includes = {source / "plugin-sdk/include", source / "proto"},
          .shipped_packages = source / "plugins"};
}

}  // namespace holm::tools
