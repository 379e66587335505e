// Plugins that have been told to exit, until they have.
#pragma once

#include <chrono>
#include <list>
#include <memory>

#include "kernel/host/plugin.hpp"

namespace holm::kernel {

class Departures {
 public:
  /// A process that takes longer is killed.
  static constexpr std::chrono::seconds kTimeToExit{2};

  void add(std::unique_ptr<Plugin> plugin) {
    plugin->dismiss();
    leaving_.push_back({std::move(plugin), std::chrono::steady_clock::now() + kTimeToExit});
  }

  /// Reaps what it can, and says when to call it again even if nothing happens.
  Instant tend() {
    leaving_.remove_if([](const Leaving& each) {
      return !each.plugin->has_live_process() || std::chrono::steady_clock::now() >= each.deadline;
    });
    return leaving_.empty() ? Instant::max() : leaving_.front().deadline;
  }

  /// Returns once all are gone.
  void see_off(Server& server) {
    for (Instant deadline = tend(); !leaving_.empty(); deadline = tend()) server.poll(deadline);
  }

 private:
  struct Leaving {
    std::unique_ptr<Plugin> plugin;
    Instant deadline;
  };

  std::list<Leaving> leaving_;
};

}  // namespace holm::kernel
