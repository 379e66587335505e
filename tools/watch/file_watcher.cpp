#include "tools/watch/file_watcher.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

namespace holm::tools {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;
using std::chrono::system_clock;

constexpr milliseconds kBetweenLooks{1000};
// Longer than the gaps within one save, or within "save all".
constexpr milliseconds kRest{20};
// A file that never comes to rest, such as a log, must not hold up the others for ever.
constexpr milliseconds kLongestSettling{3000};
// The clock that stamps files lags behind the system's by up to one timer tick.
constexpr milliseconds kStampLag{10};

constexpr std::uint32_t kEvents =
    IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE;

}  // namespace

FileWatcher::FileWatcher(Footprint footprint)
    : footprint_(std::move(footprint)),
      events_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      known_at_(system_clock::now()) {
  known_ = look();
}

bool FileWatcher::wait(const std::function<bool()>& goes_on) {
  while (goes_on()) {
    Stamps stamps = look();
    if (is_behind_ || stamps != known_) {
      settle(std::move(stamps));
      return true;
    }
    // A file that does not count may be written all the time.
    std::this_thread::sleep_for(kRest);
    take_events(kBetweenLooks);
  }
  return false;
}

void FileWatcher::settle(Stamps stamps) {
  const auto limit = steady_clock::now() + kLongestSettling;
  do {
    known_ = std::move(stamps);
    std::this_thread::sleep_for(kRest);
    take_events({});
    known_at_ = system_clock::now();
    stamps = look();
  } while ((stamps != known_ || is_being_written(stamps)) && steady_clock::now() < limit);
  known_ = std::move(stamps);
  unclosed_.clear();
  is_behind_ = false;
}

bool FileWatcher::follow(Footprint footprint) {
  footprint_ = std::move(footprint);
  Stamps stamps = look();
  const auto has_changed = [](const auto& known) { return stamp_of(known.first) != known.second; };
  const auto is_fresh = [&](const auto& seen) {
    return !known_.contains(seen.first) && seen.second.changed > known_at_ - kStampLag;
  };
  is_behind_ = std::ranges::any_of(known_, has_changed) || std::ranges::any_of(stamps, is_fresh);
  known_ = std::move(stamps);
  return is_behind_;
}

std::optional<FileWatcher::Stamp> FileWatcher::stamp_of(const fs::path& file) {
  struct stat status = {};
  if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return Stamp{status.st_ino, status.st_size, system_clock::time_point(changed)};
}

FileWatcher::Stamps FileWatcher::look() {
  const Footprint::Listing listing = footprint_.list();
  for (const fs::path& folder : listing.folders) {
    const int number = ::inotify_add_watch(events_.get(), folder.c_str(), kEvents | IN_ONLYDIR);
    if (number >= 0) folders_[number] = folder;
  }
  Stamps stamps;
  for (const fs::path& file : listing.files) {
    if (const std::optional<Stamp> stamp = stamp_of(file)) stamps[file] = *stamp;
  }
  return stamps;
}

void FileWatcher::take_events(milliseconds patience) {
  pollfd ready{events_.get(), POLLIN, 0};
  ::poll(&ready, 1, static_cast<int>(patience.count()));
  alignas(inotify_event) std::array<char, 1U << 16U> block;
  for (ssize_t size = 0; (size = ::read(events_.get(), block.data(), block.size())) > 0;) {
    for (const char* at = block.data(); at < block.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      at += sizeof(inotify_event) + event->len;
      if (event->len == 0 || (event->mask & IN_ATTRIB) != 0) continue;
      const fs::path file = folders_[event->wd] / event->name;
      if ((event->mask & IN_MODIFY) != 0) {
        unclosed_.insert(file);
      } else {
        unclosed_.erase(file);
      }
    }
  }
}

bool FileWatcher::is_being_written(const Stamps& stamps) const {
  return std::ranges::any_of(unclosed_,
                             [&](const fs::path& file) { return stamps.contains(file); });
}

}  // namespace holm::tools
