// The real holm-kernel, as a child of the test.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "holm/v1/game.pb.h"
#include "tests/harness/control.hpp"
#include "tests/harness/process.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::harness {

/// All that a kernel leaves.
struct Ending {
  int exit_status = 0;  ///< 128 plus the signal, if one ended it.
  std::string output;   ///< The plugins' lines.
  std::string errors;   ///< The kernel's reports.
  v1::Outcome outcome;

  [[nodiscard]] const v1::GameStatus& status() const { return outcome.status(); }
  [[nodiscard]] const v1::Snapshot& world() const { return outcome.world(); }
  [[nodiscard]] const std::string& hash() const { return status().hash(); }
  /// Throws std::out_of_range, with the kernel's reports, if the status has no such plugin.
  [[nodiscard]] v1::PluginStatus plugin(std::string_view package) const;
};

/// A wait that cannot succeed throws std::runtime_error, with the kernel's reports. The kernel does
/// not outlive this object.
class Kernel {
 public:
  /// Returns once the kernel listens, which may be before its plugins have started.
  explicit Kernel(const v1::GameSpec& game);
  ~Kernel();
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

  [[nodiscard]] pid_t pid() const { return process_->pid(); }
  [[nodiscard]] const std::string& socket() const { return socket_; }
  void signal(int number) { process_->signal(number); }

  /// What it has printed so far.
  [[nodiscard]] std::string output() const { return logs_.read("output"); }
  [[nodiscard]] std::string errors() const { return logs_.read("errors"); }

  Control& control();

  void wait_until(const std::function<bool()>& condition, std::string_view what);
  /// Until `text` is in its standard output or error.
  void wait_for_output(std::string_view text);
  /// Both return the first status that will do.
  v1::GameStatus wait_for_status(const std::function<bool(const v1::GameStatus&)>& condition);
  v1::GameStatus wait_for_tick(std::uint64_t tick);

  /// Waits for the game to end by itself.
  Ending wait();
  /// Ends the game after the current tick, and waits.
  Ending stop();

 private:
  class Channel;

  [[noreturn]] void give_up(std::string_view what) const;

  TemporaryFolder logs_;
  std::unique_ptr<Channel> channel_;
  std::optional<Process> process_;
  std::string socket_;
  std::optional<Control> control_;
};

/// Plays a game for `ticks` ticks, or until the kernel refuses it.
Ending play(v1::GameSpec game, std::uint64_t ticks);

}  // namespace holm::harness
