// Which package a name without one means. docs/games.md has the rule.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tools/os/file.hpp"

namespace holm::tools {

/// In a game's folder: its packages that are not shipped with Holm, one on each line. The package
/// `ui` and Python's holm.control read it too.
inline constexpr const char* kOwnPackagesFile = "build/own-packages";

struct Precedence {
  /// By package. The lowest comes first, and one that has none comes last.
  std::map<std::string, int> ranks;

  /// For what is typed at a game, as it was last built.
  static Precedence in_game(const fs::path& folder) {
    Precedence precedence;
    std::istringstream lines(read_file(folder / kOwnPackagesFile).value_or(""));
    for (std::string package; lines >> package;) precedence.ranks[package] = 0;
    return precedence;
  }

  [[nodiscard]] int rank_of(const std::string& full_name) const {
    const auto found = ranks.find(full_name.substr(0, full_name.find('.')));
    return found != ranks.end() ? found->second : std::numeric_limits<int>::max();
  }

  /// Drops the meanings of a short name that give way to another.
  template <typename Meaning, typename FullName = std::identity>
  void keep_highest_ranked(std::vector<Meaning>& meanings, FullName full_name = {}) const {
    if (meanings.size() < 2) return;
    const auto rank = [&](const Meaning& meaning) { return rank_of(full_name(meaning)); };
    const int first = rank(*std::ranges::min_element(meanings, {}, rank));
    std::erase_if(meanings, [&](const Meaning& meaning) { return rank(meaning) != first; });
  }
};

}  // namespace holm::tools
