// Noticing that a game's files have changed.
//
// The poller decides what has changed. inotify only says when to poll, and which files are still
// being written. Where it is silent, as on some shared folders, a poll every second finds the
// change.
#pragma once

#include <chrono>
#include <functional>
#include <holm/polling/file_poller.hpp>
#include <map>

#include "tools/watch/watched_files.hpp"

namespace holm::tools {

class FileWatcher {
 public:
  explicit FileWatcher(WatchedFiles watched);

  /// Returns true once files have changed and then come to rest, or false once `goes_on` does.
  bool wait(const std::function<bool()>& goes_on);

  /// Turns to what a build that began after the last wait() has read. Returns whether any of that
  /// has changed since, in which case the next wait() does not wait for another change.
  bool follow(WatchedFiles watched);

 private:
  bool poll_files();
  void settle();
  void take_events(std::chrono::milliseconds timeout);
  [[nodiscard]] bool is_being_written() const;

  WatchedFiles watched_;
  Descriptor events_;
  std::map<int, fs::path> folders_;  ///< By inotify's number for them.
  std::set<fs::path> unclosed_;      ///< Written, and not closed since.
  polling::FilePoller poller_;
  std::chrono::system_clock::time_point known_at_;
  bool is_behind_ = false;
};

}  // namespace holm::tools
