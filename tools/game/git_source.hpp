#pragma once

#include <compare>
#include <optional>
#include <string>

#include "tools/game/text/settings.hpp"

namespace holm::tools {

/// The `git` and `rev` of a table in game.toml, a manifest or holm.lock.
struct GitSource {
  std::string address;  ///< A relative path is from the game's folder.
  std::string rev;      ///< A branch, a tag or a commit. Empty for the default branch.

  /// Empty if `table` has no `git`. `folder` is that of its file.
  static std::optional<GitSource> read(const Setting& table, const fs::path& folder,
                                       const fs::path& game_folder, ErrorList& errors);

  [[nodiscard]] bool is_relative() const;
  /// "ADDRESS" or "ADDRESS at REV".
  [[nodiscard]] std::string text() const;

  auto operator<=>(const GitSource& other) const = default;
};

}  // namespace holm::tools
