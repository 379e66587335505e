// Noticing that a game's files have changed.
//
// What counts is a comparison of listings, so it makes no difference how an editor saves. inotify
// only says when to look, and which files are still being written. Where it is silent, as on some
// shared folders, a look every second finds the change.
#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "tools/watch/footprint.hpp"

namespace holm::tools {

class FileWatcher {
 public:
  explicit FileWatcher(Footprint footprint);

  /// Returns true once files have changed and then come to rest, or false once `goes_on` does.
  bool wait(const std::function<bool()>& goes_on);

  /// Turns to what a build that began after the last wait() has read. Returns whether any of that
  /// has changed since, in which case the next wait() does not wait for another change.
  bool follow(Footprint footprint);

 private:
  struct Stamp {
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::chrono::system_clock::time_point changed;

    bool operator==(const Stamp& other) const = default;
  };
  using Stamps = std::map<fs::path, Stamp>;  ///< Of the regular files that exist.

  static std::optional<Stamp> stamp_of(const fs::path& file);
  Stamps look();
  void settle(Stamps stamps);
  void take_events(std::chrono::milliseconds patience);
  [[nodiscard]] bool is_being_written(const Stamps& stamps) const;

  Footprint footprint_;
  Descriptor events_;
  std::map<int, fs::path> folders_;  ///< By inotify's number for them.
  std::set<fs::path> unclosed_;      ///< Written, and not closed since.
  Stamps known_;
  std::chrono::system_clock::time_point known_at_;
  bool is_behind_ = false;
};

}  // namespace holm::tools
