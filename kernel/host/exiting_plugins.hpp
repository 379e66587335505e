// Plugins that have been told to exit, until they have.
#pragma once

#include <chrono>
#include <list>
#include <memory>

#include "kernel/host/plugin.hpp"

namespace holm::kernel {

class ExitingPlugins {
 public:
  /// A process that takes longer is killed.
  static constexpr std::chrono::seconds kTimeToExit{2};

  void add(std::unique_ptr<Plugin> plugin) {
    plugin->request_exit();
    entries_.push_back({std::move(plugin), std::chrono::steady_clock::now() + kTimeToExit});
  }

  /// Reaps what it can, and says when to call it again even if nothing happens.
  Instant poll() {
    entries_.remove_if([](const Entry& each) {
      return !each.plugin->has_live_process() || std::chrono::steady_clock::now() >= each.deadline;
    });
    return entries_.empty() ? Instant::max() : entries_.front().deadline;
  }

  /// Returns once all are gone.
  void wait_for_all(Server& server) {
    for (Instant deadline = poll(); !entries_.empty(); deadline = poll()) server.poll(deadline);
  }

 private:
  struct Entry {
    std::unique_ptr<Plugin> plugin;
    Instant deadline;
  };

  std::list<Entry> entries_;
};

}  // namespace holm::kernel
