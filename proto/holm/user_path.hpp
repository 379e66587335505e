// Paths that begin with "user:" lead into a folder that belongs to one user and one game. The
// kernel has that folder from its spec, and plugins from the variable HOLM_USER_FOLDER.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace holm {

inline constexpr std::string_view kUserPrefix = "user:";

inline bool is_user_path(std::string_view path) { return path.starts_with(kUserPrefix); }

/// Any other path stays as it is. Throws std::runtime_error, with a phrase about "it", for one that
/// leads out of the folder.
inline std::string resolve_user_path(std::string_view path, std::string_view folder) {
  if (!is_user_path(path)) return std::string(path);
  if (folder.empty()) throw std::runtime_error("it needs the user's folder, and there is none");
  const std::filesystem::path inner =
      std::filesystem::path(path.substr(kUserPrefix.size())).relative_path().lexically_normal();
  if (path.find('\0') != std::string_view::npos || (!inner.empty() && *inner.begin() == ".."))
    throw std::runtime_error("it leads out of the user's folder");
  return folder / inner;
}

/// For a plugin.
inline std::string resolve_user_path(std::string_view path) {
  const char* const folder = std::getenv("HOLM_USER_FOLDER");
  return resolve_user_path(path, folder == nullptr ? "" : folder);
}

}  // namespace holm
