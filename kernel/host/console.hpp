// The kernel's standard output and standard error. A thread of its own does the writing, so a
// reader that stalls holds up neither the game nor a plugin. Any thread may use it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "kernel/host/plugin_log.hpp"
#include "kernel/os/io.hpp"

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

  void report_once(const std::string& message);
  /// Reports a status that is not OK, which makes the kernel's exit status 1.
  void report_error(const absl::Status& status);
  /// What a plugin has printed.
  void forward(const std::string& plugin, os::StandardStream stream,
               std::span<const std::string_view> lines);

  [[nodiscard]] bool has_errors() const { return has_errors_; }

  [[nodiscard]] PluginLog& log() { return log_; }

 private:
  struct Piece {
    os::StandardStream stream;
    std::string text;
  };

  void print(const std::string& report);
  void push(os::StandardStream stream, std::string text);
  void write_until_closed();

  PluginLog log_;
  std::atomic<bool> has_errors_ = false;
  std::mutex mutex_;
  std::set<std::string> reported_;
  std::condition_variable changed_;
  std::vector<Piece> pieces_;
  std::size_t waiting_ = 0;
  std::uint64_t dropped_lines_ = 0;
  bool closed_ = false;
  std::thread writer_;
};

}  // namespace holm::kernel
