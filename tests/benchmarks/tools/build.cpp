// Compiles and links a one-file plugin as `holm build` does.
#include <cstdlib>

#include "absl/strings/str_join.h"
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/harness/game_spec.hpp"
#include "tests/harness/kernel.hpp"
#include "tools/building/recipe/toolchain.hpp"

namespace holm::benchmarks {

void time_build(Report& report) {
  constexpr int kBuilds = 3;
  const std::filesystem::path source = HOLM_SOURCE;
  const tools::Installation holm{.sdk_library = HOLM_SDK_LIBRARY,
                                 .sdk_includes = {source / "plugin-sdk/include", source / "proto"}};
  ::setenv("CCACHE_DISABLE", "1", 1);
  tools::Toolchain toolchain(holm);
  require(absl::StrJoin(toolchain.compile_flags(), " ").starts_with(HOLM_PLUGIN_FLAGS),
          "the flags in tests/benchmarks/CMakeLists.txt are not those that the builder uses");

  const harness::TemporaryFolder folder;
  std::vector<std::string> link = toolchain.compiler();
  link.insert(link.end(), toolchain.compile_flags().begin(), toolchain.compile_flags().end());
  std::vector<std::string> compile = link;
  for (const auto& include : holm.sdk_includes) compile.insert(compile.end(), {"-I", include});
  compile.insert(compile.end(), {"-c", source / "tests/benchmarks/packages/cpp/bench.cpp", "-o",
                                 folder.path("bench.o")});
  link.insert(link.end(), {folder.path("bench.o"), holm.sdk_library, "-Xlinker", "-rpath",
                           "-Xlinker", holm.sdk_library.parent_path(), "-o", folder.path("bench")});
  link.insert(link.end(), toolchain.link_flags().begin(), toolchain.link_flags().end());

  const auto build = [&] {
    toolchain.run({.command = compile});
    toolchain.run({.command = link});
  };
  const double seconds = medians_of({timed(build)}, {kBuilds, 1}).front();

  v1::GameSpec game = harness::default_game();
  harness::add_plugin(game, "bench", "", {"BODIES=3"}).set_command(0, folder.path("bench"));
  const harness::Ending ending = harness::play(game, 2);
  require(ending.exit_status == 0 && ending.status().entities() == 3,
          "the plugin that was built does not work: " + ending.errors);
  report.add({"Compiling and linking a one-file plugin", seconds, {}, 3});
}

}  // namespace holm::benchmarks
