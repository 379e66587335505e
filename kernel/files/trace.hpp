// A trace in Chrome's JSON format, which Perfetto opens. Each plugin has a track.
#pragma once

#include <chrono>
#include <cstdint>
#include <fstream>
#include <map>
#include <string>

#include "absl/status/status.h"

namespace holm::kernel {

class Trace {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  /// Until this is called, the other methods do nothing.
  absl::Status open(const std::string& path);
  absl::Status close();

  /// The names need no escaping.
  void add(const std::string& track, const std::string& name, Instant start, Instant end,
           std::uint64_t tick, const char* result) {
    if (file_.is_open()) write(track, name, start, end, tick, result);
  }

 private:
  void write(const std::string& track, const std::string& name, Instant start, Instant end,
             std::uint64_t tick, const char* result);

  std::string path_;
  std::ofstream file_;
  Instant origin_ = std::chrono::steady_clock::now();
  std::map<std::string, std::size_t> tracks_;
};

}  // namespace holm::kernel
