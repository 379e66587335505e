#include "tools/watch/file_watcher.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

namespace holm::tools {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;
using std::chrono::system_clock;

constexpr milliseconds kPollInterval{1000};
// Longer than the gaps within one save, or within "save all".
constexpr milliseconds kQuietTime{20};
// A file that never comes to rest, such as a log, must not hold up the others for ever.
constexpr milliseconds kLongestSettling{3000};
// The clock that stamps files lags behind the system's by up to one timer tick.
constexpr milliseconds kStampLag{10};

constexpr std::uint32_t kEvents =
    IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE;

}  // namespace

FileWatcher::FileWatcher(WatchedFiles watched)
    : watched_(std::move(watched)),
      events_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      known_at_(system_clock::now()) {
  poll_files();
}

bool FileWatcher::wait(const std::function<bool()>& goes_on) {
  while (goes_on()) {
    if (poll_files() || is_behind_) {
      settle();
      return true;
    }
    // A file that does not count may be written all the time.
    std::this_thread::sleep_for(kQuietTime);
    take_events(kPollInterval);
  }
  return false;
}

void FileWatcher::settle() {
  const auto limit = steady_clock::now() + kLongestSettling;
  do {
    std::this_thread::sleep_for(kQuietTime);
    take_events({});
    known_at_ = system_clock::now();
  } while ((poll_files() || is_being_written()) && steady_clock::now() < limit);
  unclosed_.clear();
  is_behind_ = false;
}

bool FileWatcher::follow(WatchedFiles watched) {
  watched_ = std::move(watched);
  const polling::FilePoller::Stamps known = poller_.stamps();
  poll_files();
  const auto has_changed = [](const auto& old) {
    return polling::FileStamp::of(old.first) != old.second;
  };
  const auto is_fresh = [&](const auto& seen) {
    return !known.contains(seen.first) && seen.second.changed > known_at_ - kStampLag;
  };
  is_behind_ =
      std::ranges::any_of(known, has_changed) || std::ranges::any_of(poller_.stamps(), is_fresh);
  return is_behind_;
}

bool FileWatcher::poll_files() {
  const WatchedFiles::Listing listing = watched_.list();
  for (const fs::path& folder : listing.folders) {
    const int number = ::inotify_add_watch(events_.get(), folder.c_str(), kEvents | IN_ONLYDIR);
    if (number >= 0) folders_[number] = folder;
  }
  return poller_.poll(listing.files);
}

void FileWatcher::take_events(milliseconds timeout) {
  pollfd ready{events_.get(), POLLIN, 0};
  ::poll(&ready, 1, static_cast<int>(timeout.count()));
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

bool FileWatcher::is_being_written() const {
  return std::ranges::any_of(unclosed_,
                             [&](const fs::path& file) { return poller_.stamps().contains(file); });
}

}  // namespace holm::tools
