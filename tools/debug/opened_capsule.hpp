#pragma once

#include <string>

#include "holm/v1/spec.pb.h"
#include "tools/os/installation.hpp"
#include "tools/os/scratch_folder.hpp"

namespace holm::tools {

/// A crash capsule, with its build unpacked for as long as this object lasts.
class OpenedCapsule {
 public:
  /// Throws unless `file` is a whole capsule.
  OpenedCapsule(const fs::path& file, const Installation& holm);

  fs::path path;  ///< Absolute.
  ScratchFolder folder;
  v1::PluginSpec plugin;  ///< Starts the unpacked build.
  std::string language;
  std::string summary;  ///< "motion.move at tick 812 was killed by SIGSEGV".
};

/// The capsule that a game left last. Throws if it has none.
fs::path newest_capsule(const fs::path& game);

}  // namespace holm::tools
