// Changes to several files that are made whole or not at all.
//
// Before the first file changes, the journal in the game's folder has the old and the new bytes of
// them all. Removing it commits the change. Whoever finds it there puts the old bytes back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libs/content/layout.hpp"
#include "libs/content/problems.hpp"

namespace holm::content {

struct Rewrite {
  fs::path path;                      ///< Canonical.
  std::optional<std::string> before;  ///< None for a file that the change makes.
  std::string after;
};

/// While one lives, no other process changes the game's files through a Turn, and they hold no
/// part of a change that was cut short.
class Turn {
 public:
  enum class For { kReading, kWriting };

  /// Waits for its turn. What it has to say about undoing a change goes to `problems`.
  Turn(const Layout& layout, For purpose, Problems& problems);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  /// Throws a Refusal if it cannot, or if a file no longer has its `before`.
  void rewrite(const std::vector<Rewrite>& files) const;

 private:
  void lock(int operation) const;
  void undo(Problems& problems) const;

  const Layout& layout_;
  fs::path journal_;
  int folder_;
};

}  // namespace holm::content
