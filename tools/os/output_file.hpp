#pragma once

#include <string_view>

#include "tools/os/file.hpp"
#include "tools/os/open_folder.hpp"

namespace holm::tools {

/// A file that the user named, to be written at the end of something long.
///
/// A regular file is replaced whole or not at all, in its folder wherever that has moved meanwhile.
/// "-", a pipe or a device is written in place.
class OutputFile {
 public:
  /// Throws now if write() is bound to fail. Leaves nothing on disk.
  explicit OutputFile(const fs::path& path);

  void write(std::string_view bytes) const;

  /// Whether writing it would destroy that file, which need not exist yet.
  [[nodiscard]] bool replaces(const fs::path& other) const;

 private:
  [[nodiscard]] fs::path beside_target(const fs::path& name) const;
  [[nodiscard]] fs::path temporary() const;
  [[noreturn]] void fail(int number) const;

  fs::path path_;
  fs::path target_;  ///< With links followed; empty if it is written in place.
  std::optional<OpenFolder> folder_;
  int stream_ = -1;  ///< Set if it is this process's standard output or error.
};

}  // namespace holm::tools
