// What `holm watch` prints about each change: sentences on standard error and, if asked, one line
// of JSON on standard output.
#pragma once

#include <chrono>
#include <string>

#include "holm/v1/control.pb.h"

namespace holm::tools {

class WatchReport {
 public:
  explicit WatchReport(bool json) : json_(json) {}

  /// Times count from here.
  void begin() { began_ = std::chrono::steady_clock::now(); }

  /// The game has an error, or does not build.
  void failed(const std::string& message, bool is_running) const;
  /// All is built, and the game is not running.
  void built() const;
  void refused(int pid, const std::string& message) const;
  void accepted(int pid, const v1::SwapReply& reply) const;

 private:
  [[nodiscard]] double seconds() const;
  void print_event(const char* result, const std::string& members) const;

  bool json_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace holm::tools
