#pragma once

#include <cstdlib>

#include "tools/os/error.hpp"
#include "tools/os/file.hpp"

namespace holm::tools {

/// A new, private folder for temporary files, which goes with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = fs::absolute(fs::temp_directory_path()) / "holm-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw os_error("cannot make the folder " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace holm::tools
