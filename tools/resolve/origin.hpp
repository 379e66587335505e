#pragma once

#include <string>

#include "tools/game/git_source.hpp"

namespace holm::tools {

/// Where a package comes from.
struct Origin {
  enum class Kind { kShipped, kPath, kRegistry, kGit };

  Kind kind = Kind::kPath;
  GitSource git;  ///< With `commit`, only for kGit.
  std::string commit;

  /// As holm.lock spells the kind.
  [[nodiscard]] const char* word() const {
    if (kind == Kind::kShipped) return "shipped";
    if (kind == Kind::kPath) return "path";
    return kind == Kind::kRegistry ? "registry" : "git";
  }

  /// Nobody edits such a package in place, so the lock can vouch for its content.
  [[nodiscard]] bool is_frozen() const { return kind == Kind::kRegistry || kind == Kind::kGit; }

  /// The word, or for git the address and the start of the commit.
  [[nodiscard]] std::string text() const {
    return kind == Kind::kGit ? git.text() + " #" + commit.substr(0, 10) : word();
  }

  bool operator==(const Origin& other) const = default;
};

}  // namespace holm::tools
