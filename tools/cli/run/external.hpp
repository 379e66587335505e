// `holm run --external`.
#pragma once

#include <string>
#include <vector>

#include "holm/v1/spec.pb.h"
#include "tools/os/file.hpp"

namespace holm::tools {

/// The plugins that the user starts.
class ExternalPlugins {
 public:
  /// Makes the kernel of `spec` wait for them. Throws if it has no plugin of one of the names.
  ExternalPlugins(const std::vector<std::string>& names, v1::GameSpec& spec);

  /// Tells how to start each, and leaves the same in the game's build/external.
  void announce(const fs::path& game, const std::string& socket) const;

 private:
  std::vector<v1::PluginSpec> plugins_;
};

}  // namespace holm::tools
