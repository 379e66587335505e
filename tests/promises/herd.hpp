// A game with the package of plugins/herd.cpp, in any of its builds.
#pragma once

#include "tests/promises/expectations.hpp"
#include "tests/promises/plugins/herd_types.hpp"

namespace holm::promises {

/// The spec with another build of `herd`.
inline v1::GameSpec with_build(v1::GameSpec spec, int build, const std::string& hooks = "") {
  for (v1::PluginSpec& plugin : *spec.mutable_plugins()) {
    if (plugin.name() != "herd") continue;
    plugin.set_command(0, harness::plugin_path("promises_herd" + std::to_string(build)));
    if (!hooks.empty()) plugin.add_environment("HOOKS=" + hooks);
  }
  return spec;
}

inline herd::Diary diary_of(const v1::Snapshot& world) {
  return harness::resource<herd::Diary>(world, "herd.Diary");
}

inline v1::PluginStatus status_of(harness::Kernel& kernel, const std::string& package) {
  return harness::plugin_status(kernel.control().status(), package);
}

}  // namespace holm::promises
