#pragma once

#include <fcntl.h>

#include "tools/os/file.hpp"

namespace holm::tools {

/// A folder that its user may rename or move while it is in use.
class OpenFolder {
 public:
  explicit OpenFolder(const fs::path& path)
      : path_(path), folder_(Descriptor::open(path, O_PATH | O_DIRECTORY)) {}

  /// The given path for as long as it leads to the folder, and again once that is deleted.
  [[nodiscard]] fs::path path() const {
    const fs::path present = folder_.present_path().value_or(path_);
    std::error_code ignored;
    return fs::equivalent(present, path_, ignored) ? path_ : present;
  }

 private:
  fs::path path_;
  Descriptor folder_;
};

}  // namespace holm::tools
