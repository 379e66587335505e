// The game's folder, which its user may rename or move while the game runs.
#pragma once

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "holm/v1/spec.pb.h"
#include "kernel/os/folder.hpp"

namespace holm::kernel {

class GameFolder {
 public:
  /// If `path` is empty, the kernel's working directory.
  GameFolder(const std::string& path, std::string user_folder);

  /// A path that may be relative to the folder, as it can be opened now.
  std::string resolve(const std::string& path);
  /// The same for one that may begin with "user:". An error is a phrase about "it".
  absl::StatusOr<std::string> resolve_any(const std::string& path);
  [[nodiscard]] const std::string& user_folder() const { return user_folder_; }
  /// With the folder's present path wherever `text` has one that the folder had earlier.
  std::string follow(const std::string& text);
  v1::PluginSpec follow(v1::PluginSpec plugin);
  /// A path that the game's spec has, as it can be opened now.
  std::string locate(const std::string& path) { return resolve(follow(path)); }
  /// Nobody prunes the build while the lock is held.
  os::FolderLock lock_build(const v1::PluginSpec& plugin) {
    return os::FolderLock(follow(plugin.build()));
  }
  /// Notes the present path, which the specs of a swap have.
  void refresh();

 private:
  os::OpenFolder folder_;
  std::string path_;
  std::string user_folder_;
  std::set<std::string> former_paths_;
};

}  // namespace holm::kernel
