// Folders that are held open.
#pragma once

#include <optional>
#include <string>

#include "kernel/os/descriptor.hpp"

namespace holm::os {

/// Follows a folder as it is renamed or moved.
class OpenFolder {
 public:
  explicit OpenFolder(const std::string& path);

  /// Where it is, if that is no longer `path`. Nothing for one that was deleted.
  [[nodiscard]] std::optional<std::string> moved_from(const std::string& path) const;

 private:
  Descriptor folder_;
};

/// A shared lock, by which the tools know that a folder is in use.
class FolderLock {
 public:
  explicit FolderLock(const std::string& path);

  [[nodiscard]] bool was_deleted() const;

 private:
  Descriptor folder_;
};

}  // namespace holm::os
