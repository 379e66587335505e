#pragma once

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace holm::polling {

/// Differs whenever a file has been written or replaced. It has the time of the last change of
/// status, since a copy or a checkout may set the time of modification back.
struct FileStamp {
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::chrono::system_clock::time_point changed;

  /// Empty unless `path` leads to a regular file.
  static std::optional<FileStamp> of(const std::filesystem::path& path) {
    struct stat status = {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return FileStamp{status.st_ino, status.st_size, std::chrono::system_clock::time_point(changed)};
  }

  /// On one line, for storing or hashing.
  [[nodiscard]] std::string text() const {
    return std::to_string(inode) + ' ' + std::to_string(size) + ' ' +
           std::to_string(changed.time_since_epoch().count());
  }

  bool operator==(const FileStamp&) const = default;
};

}  // namespace holm::polling
