// Changes to several files that are made whole or not at all.
//
// Before the first file changes, the journal in the game's folder has the old and the new bytes of
// them all. Removing it commits the change. Whoever finds it there puts the old bytes back.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "libs/content/layout.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content {

/// Why a change to the files was not made. Its text is whole lines, fit to print.
class RewriteError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Rewrite {
  fs::path path;                      ///< Canonical.
  std::optional<std::string> before;  ///< None for a file that the change makes.
  std::string after;
};

/// While one lives, no other process changes the game's files through a ContentLock, and they hold
/// no part of a change that was cut short.
class ContentLock {
 public:
  enum class For { kReading, kWriting };

  /// Waits for the lock. What it has to say about undoing a change goes to `diagnostics`.
  ContentLock(const Layout& layout, For purpose, Diagnostics& diagnostics);
  ContentLock(const ContentLock&) = delete;
  ContentLock& operator=(const ContentLock&) = delete;
  ~ContentLock();

  /// Throws a RewriteError if it cannot, or if a file no longer has its `before`.
  void rewrite(const std::vector<Rewrite>& files) const;

 private:
  void lock(int operation) const;
  void undo(Diagnostics& diagnostics) const;

  const Layout& layout_;
  fs::path journal_;
  int folder_;
};

}  // namespace holm::content
