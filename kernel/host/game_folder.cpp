#include "kernel/host/game_folder.hpp"

#include <fcntl.h>

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace holm::kernel {

namespace fs = std::filesystem;

GameFolder::GameFolder(const std::string& path)
    : folder_(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)), path_(path) {}

void GameFolder::look() {
  const fs::path link = absl::StrCat("/proc/self/fd/", folder_.get());
  std::error_code error;
  if (fs::equivalent(link, path_, error)) return;
  const fs::path present = fs::read_symlink(link, error);
  // One that was deleted keeps its path, where a new one may come to be.
  if (!fs::equivalent(link, present, error)) return;
  former_paths_.insert(std::exchange(path_, present));
  former_paths_.erase(path_);
}

std::string GameFolder::resolve(const std::string& path) {
  look();
  return fs::path(path_) / path;
}

std::string GameFolder::follow(const std::string& text) {
  look();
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
