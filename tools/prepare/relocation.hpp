// Making a plugin's spec fit a build that has moved.
#pragma once

#include <absl/strings/str_replace.h>

#include <map>
#include <string>

#include "holm/v1/spec.pb.h"

namespace holm::tools {

/// From old paths to new ones. The longest that matches counts.
using Moves = std::map<std::string, std::string>;

inline void move_paths(v1::PluginSpec& plugin, const Moves& moves) {
  for (std::string& word : *plugin.mutable_command()) absl::StrReplaceAll(moves, &word);
  for (std::string& entry : *plugin.mutable_environment()) absl::StrReplaceAll(moves, &entry);
  absl::StrReplaceAll(moves, plugin.mutable_directory());
  absl::StrReplaceAll(moves, plugin.mutable_build());
}

}  // namespace holm::tools
