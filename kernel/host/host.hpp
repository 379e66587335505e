// What the plugins of one game share: the console, the warden, the server and the deadlines.
#pragma once

#include <chrono>

#include "kernel/host/console.hpp"
#include "kernel/host/server.hpp"
#include "kernel/host/warden.hpp"

namespace holm::kernel {

struct Deadlines {
  std::chrono::nanoseconds run;
  std::chrono::nanoseconds startup;
};

struct Host {
  Host(Deadlines deadlines, grpc::Service& control)
      : deadlines(deadlines), server(warden.folder() / "socket", control) {}

  Deadlines deadlines;
  Console console;
  Warden warden;
  Server server;
};

}  // namespace holm::kernel
