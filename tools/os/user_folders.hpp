// Where a user's own data is, by the XDG rules.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace holm::tools {

/// It may not exist yet. Empty if the user has no home.
inline std::filesystem::path data_home() {
  const auto path_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (std::filesystem::path data = path_in("XDG_DATA_HOME"); data.is_absolute()) return data;
  const std::filesystem::path home = path_in("HOME");
  return home.is_absolute() ? home / ".local/share" : "";
}

/// Where a game's paths that begin with "user:" lead. Whatever its name, that is one folder in
/// data_home(), and not Holm's own.
inline std::filesystem::path user_folder_of(std::string game) {
  std::ranges::replace_if(game, [](char letter) { return letter == '/' || letter == '\0'; }, '_');
  if (game.starts_with('.') || game == "holm") game.insert(0, "_");
  const std::filesystem::path home = data_home();
  return home.empty() ? home : home / game;
}

}  // namespace holm::tools
