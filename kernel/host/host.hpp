// What the plugins of one game share: the console, the reaper, the server and the limits.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include "holm/v1/spec.pb.h"
#include "kernel/host/console.hpp"
#include "kernel/host/game_folder.hpp"
#include "kernel/os/process/memory_watch.hpp"
#include "kernel/os/process/reaper.hpp"
#include "kernel/transport/server.hpp"

namespace holm::kernel {

struct Limits {
  explicit Limits(const v1::FaultSpec& faults)
      : run(or_else(faults.deadline_seconds(), 2)),
        startup(or_else(faults.startup_seconds(), 10)),
        memory(faults.memory_bytes() > 0 ? faults.memory_bytes() : std::uint64_t{4} << 30U),
        spare_memory(faults.has_spare_memory_bytes() ? faults.spare_memory_bytes() : 256U << 20U) {}

  [[nodiscard]] std::chrono::nanoseconds hook() const { return std::max(run, startup); }

  std::chrono::nanoseconds run;
  std::chrono::nanoseconds startup;
  std::uint64_t memory;
  std::uint64_t spare_memory;

 private:
  static std::chrono::nanoseconds or_else(double seconds, double otherwise) {
    constexpr double kYear = 365.0 * 24 * 3600;
    return std::chrono::round<std::chrono::nanoseconds>(
        std::chrono::duration<double>(seconds > 0 ? std::min(seconds, kYear) : otherwise));
  }
};

struct Host {
  Host(const v1::GameSpec& spec, grpc::Service* control)
      : limits(spec.faults()),
        folder(spec.directory(), spec.user_folder()),
        memory(limits.memory),
        server(reaper.folder() / "socket", control) {}

  /// Any thread may call it.
  void request_stop() {
    is_stopping = true;
    server.wake();
  }

  std::atomic<bool> is_stopping = false;
  /// A plugin's process has ended, and whoever resets this is to look at them all.
  std::atomic<bool> has_exits = false;
  Limits limits;
  /// What the spare processes count for.
  std::uint64_t spare_memory = 0;
  /// The plugins are started only to hear their declarations, so one that gives up by itself has an
  /// error that another start would only print again.
  bool is_trying_builds = false;
  GameFolder folder;
  os::MemoryWatch memory;
  Console console;
  os::Reaper reaper;
  Server server;
};

}  // namespace holm::kernel
