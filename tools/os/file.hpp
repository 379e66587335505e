// Descriptors, whole files and locks. Every descriptor is closed on exec.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "kernel/os/descriptor.hpp"

namespace holm::tools {

namespace fs = std::filesystem;

class Descriptor : public os::Descriptor {
 public:
  using os::Descriptor::Descriptor;

  /// Empty, with errno set, if it fails.
  static Descriptor open(const fs::path& path, int flags);

  explicit operator bool() const { return get() >= 0; }

  /// Reads from the current position to the end, or to just past `limit` bytes.
  /// Empty, with errno set, if it fails.
  [[nodiscard]] std::optional<std::string> read(std::size_t limit = std::string::npos) const;

  /// Where the file is now, after any rename of it or of a folder above it. Empty if it is deleted.
  [[nodiscard]] std::optional<fs::path> present_path() const;

  /// flock(2), which the system undoes however the holder ends. False if it would have to wait
  /// and `operation` has LOCK_NB.
  [[nodiscard]] bool try_lock(int operation) const;
  void lock(int operation) const;
};

/// False, with errno set, if it fails.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Empty, with errno set, if it fails.
std::optional<std::string> read_file(const fs::path& path, std::size_t limit = std::string::npos);

/// Makes the folders above it too. A file that holds `bytes` already keeps its time stamp.
void write_file(const fs::path& path, std::string_view bytes);

/// Relative to `folder` if it is inside it, and otherwise as it is.
fs::path shorten(const fs::path& path, const fs::path& folder);

}  // namespace holm::tools
