// What the plugins of one game share: the console, the warden, the server and the deadlines.
#pragma once

#include <algorithm>
#include <chrono>

#include "holm/v1/spec.pb.h"
#include "kernel/host/console.hpp"
#include "kernel/host/server.hpp"
#include "kernel/host/warden.hpp"

namespace holm::kernel {

struct Deadlines {
  explicit Deadlines(const v1::FaultSpec& faults)
      : run(or_else(faults.deadline_seconds(), 2)),
        startup(or_else(faults.startup_seconds(), 10)) {}

  std::chrono::nanoseconds run;
  std::chrono::nanoseconds startup;

 private:
  static std::chrono::nanoseconds or_else(double seconds, double otherwise) {
    constexpr double kYear = 365.0 * 24 * 3600;
    return std::chrono::round<std::chrono::nanoseconds>(
        std::chrono::duration<double>(seconds > 0 ? std::min(seconds, kYear) : otherwise));
  }
};

struct Host {
  Host(Deadlines deadlines, grpc::Service* control)
      : deadlines(deadlines), server(warden.folder() / "socket", control) {}

  Deadlines deadlines;
  /// The plugins are started only to hear their declarations, so one that gives up by itself has a
  /// mistake that another start would only print again.
  bool is_trying_builds = false;
  Console console;
  Warden warden;
  Server server;
};

}  // namespace holm::kernel
