// The kernel's standard output and standard error. A thread of its own does the writing, so a
// reader that stalls holds up neither the game nor a plugin.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "kernel/host/logbook.hpp"

namespace holm::kernel {

class Console {
 public:
  /// While this much waits to be written, plugins' lines are dropped and counted.
  static constexpr std::size_t kMaxWaiting = 64U << 20U;

  Console();
  /// Waits until all is written.
  ~Console();

  /// The kernel's own words, for standard error.
  void report(const std::string& message, const std::string& plugin = "");
  void report_fault(const std::string& message, const std::string& plugin);

  /// Whole lines from a plugin. Any thread may call it.
  void forward(int descriptor, std::string lines);

  [[nodiscard]] Logbook& logbook() { return logbook_; }

 private:
  struct Piece {
    int descriptor;
    std::string text;
  };

  void print(const std::string& report);
  void push(int descriptor, std::string text);
  void write_until_closed();

  Logbook logbook_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Piece> pieces_;
  std::size_t waiting_ = 0;
  std::uint64_t dropped_lines_ = 0;
  bool closed_ = false;
  std::thread writer_;
};

}  // namespace holm::kernel
