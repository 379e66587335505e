#include "kernel/host/game_folder.hpp"

#include <filesystem>

#include "absl/strings/str_replace.h"
#include "holm/user_path.hpp"

namespace holm::kernel {

GameFolder::GameFolder(const std::string& path, std::string user_folder)
    : folder_(path), path_(path), user_folder_(std::move(user_folder)) {}

// One that was deleted keeps its path, where a new one may come to be.
void GameFolder::refresh() {
  const std::optional<std::string> present = folder_.moved_from(path_);
  if (!present) return;
  former_paths_.insert(std::exchange(path_, *present));
  former_paths_.erase(path_);
}

std::string GameFolder::resolve(const std::string& path) {
  refresh();
  return std::filesystem::path(path_) / path;
}

absl::StatusOr<std::string> GameFolder::resolve_any(const std::string& path) try {
  return resolve(resolve_user_path(path, user_folder_));
} catch (const std::runtime_error& error) {
  return absl::InvalidArgumentError(error.what());
}

std::string GameFolder::follow(const std::string& text) {
  refresh();
  // A path is the whole text or follows a '=', and may go on after a '/'.
  std::vector<std::pair<std::string, std::string>> moves{{"=" + path_ + "/", "=" + path_ + "/"}};
  for (const std::string& former : former_paths_)
    moves.emplace_back("=" + former + "/", "=" + path_ + "/");
  const std::string moved = absl::StrReplaceAll("=" + text + "/", moves);
  return moved.substr(1, moved.size() - 2);
}

v1::PluginSpec GameFolder::follow(v1::PluginSpec plugin) {
  for (auto* words : {plugin.mutable_command(), plugin.mutable_environment()}) {
    for (std::string& word : *words) word = follow(word);
  }
  plugin.set_directory(follow(plugin.directory()));
  plugin.set_build(follow(plugin.build()));
  return plugin;
}

}  // namespace holm::kernel
