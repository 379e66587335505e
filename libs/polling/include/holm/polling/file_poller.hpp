#pragma once

#include <holm/polling/file_stamp.hpp>
#include <string>
#include <unordered_map>
#include <utility>

namespace holm::polling {

/// Finds changes by comparing stamps, so it makes no difference how an editor saves, and it works
/// on file systems that send no notifications. Its owner decides which files count, and when.
class FilePoller {
 public:
  /// By path, of the regular files that exist.
  using Stamps = std::unordered_map<std::string, FileStamp>;

  /// Whether a file has changed, come or gone since the last poll.
  template <typename Paths>
  bool poll(const Paths& paths) {
    Stamps now;
    for (const std::filesystem::path& path : paths) {
      if (const std::optional<FileStamp> stamp = FileStamp::of(path)) now[path.native()] = *stamp;
    }
    const Stamps before = std::exchange(stamps_, std::move(now));
    return before != stamps_;
  }

  /// As of the last poll.
  [[nodiscard]] const Stamps& stamps() const { return stamps_; }

 private:
  Stamps stamps_;
};

}  // namespace holm::polling
