// holm.lock: which version of each package a game uses, and what that version holds.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/resolve/origin.hpp"

namespace holm::tools {

inline constexpr const char* kLockName = "holm.lock";

struct LockedPackage {
  std::string version;
  Origin origin;
  std::string hash;  ///< Only if the origin is frozen.
  Place place;       ///< If it was read from the file.

  /// "1.2.0 (registry)".
  [[nodiscard]] std::string text() const;
};

/// By package.
using Lock = std::map<std::string, LockedPackage>;

/// Empty if the game has none, or it has an error. Throws if a later Holm wrote it.
std::optional<Lock> read_lock(const fs::path& game_folder, ErrorList& errors);

/// Replaces the file whole or not at all.
void write_lock(const fs::path& game_folder, const Lock& lock);

/// A package that two locks disagree about. It may be missing from one.
struct LockChange {
  std::string package;
  std::optional<LockedPackage> before;
  std::optional<LockedPackage> after;

  /// Such as "Updating physics 1.2.0 (registry) -> 1.3.0 (registry)".
  [[nodiscard]] std::string text() const;
};

std::vector<LockChange> compare(const Lock& before, const Lock& after);

/// The hash of a package's files that the lock keeps. It is the same on every machine.
std::string content_hash(const fs::path& folder);

}  // namespace holm::tools
