// One plugin, through all the processes that it takes in a game.
//
// It starts and greets its processes, carries their messages, and ends a process that fails. It
// knows nothing of runs or the world: whoever gets a Fault from it does the rolling back.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "holm/v1/control.pb.h"
#include "holm/v1/game.pb.h"
#include "kernel/host/grants.hpp"
#include "kernel/host/host.hpp"
#include "kernel/host/process.hpp"

namespace holm::kernel {

inline constexpr std::uint32_t kProtocolVersion = 1;

/// Why a process that had shaken hands is gone. All its group is dead by the time anyone sees this.
struct Fault {
  std::string cause;  ///< Follows a name: "was killed by SIGSEGV". Empty for a missed deadline.
  bool missed_deadline = false;
  bool had_segments = false;
  /// It may have written to any segment.
  bool overreached = false;
};

/// "2 s".
std::string in_seconds(std::chrono::nanoseconds duration);

class Plugin {
 public:
  /// After this many processes in a row that did not shake hands, the plugin is quarantined.
  static constexpr int kStartBudget = 5;

  enum class State { kDown, kStarting, kReady, kQuarantined };

  /// Nothing, or a message, which is valid until the next poll(), or a fault.
  using Event = std::variant<std::monostate, const v1::FromPlugin*, Fault>;

  /// What has passed between the kernel and the present process.
  struct Progress {
    bool has_segments = false;
    bool is_prepared = false;  ///< Its `create` and `load` hooks have run.
    bool has_worked = false;   ///< It has been sent a run since then.
    bool owes_frame = false;
  };

  Plugin(v1::PluginSpec spec, Host& host);
  ~Plugin();

  /// From kDown. The handshake goes on in poll().
  void start();
  /// The handshake waits for this after Hello. The message outlives the plugin.
  void set_welcome(const v1::ToPlugin& welcome);

  /// Acts on whatever has happened to the process and its stream. A plugin that is down starts
  /// again by itself, after a pause if its last process died young, before it had any work.
  Event poll(Instant now);
  /// When poll() must be called even if nothing happens.
  [[nodiscard]] Instant next_deadline() const { return deadline_; }

  /// These two are for kReady. The process fails if poll() finds that it has passed the deadline.
  void send(const v1::ToPlugin& message) { stream_->send(message); }
  void set_deadline(Instant deadline) { deadline_ = deadline; }
  /// Ends the process for a cause that only the caller could see.
  Fault fail(std::string cause);

  /// Ends any process; none starts until pardon().
  void quarantine();
  /// Ends any process, and starts afresh.
  void pardon();

  /// Ends the stream, which tells the process to exit. One that has no stream yet is killed.
  void dismiss();
  [[nodiscard]] bool has_live_process() const { return process_ && !process_->has_exited(); }

  [[nodiscard]] const std::string& name() const { return spec_.name(); }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] v1::PluginStatus status() const;
  /// What its first process said, once it has. Later ones must agree.
  [[nodiscard]] const std::optional<v1::Hello>& hello() const { return hello_; }
  [[nodiscard]] const std::optional<v1::Declare>& declared() const { return declared_; }
  [[nodiscard]] const v1::PluginSpec& spec() const { return spec_; }

  Progress progress;
  Grants grants;

 private:
  enum class Step { kAwaitingHello, kAwaitingWelcome, kAwaitingDeclare };

  void poll_handshake(Instant now);
  std::optional<std::string> check_hello(const v1::Hello& hello);
  void become_ready(Instant now);
  void fail_start(const std::string& cause, bool worth_retrying);
  Event poll_running(Instant now);
  [[nodiscard]] bool is_lost() const;
  std::string cause_of_loss();
  void end_process();

  v1::PluginSpec spec_;
  Host& host_;
  const v1::ToPlugin* welcome_ = nullptr;
  std::optional<v1::Hello> hello_;
  std::optional<v1::Declare> declared_;

  State state_ = State::kDown;
  Step step_ = Step::kAwaitingHello;
  std::string token_;
  std::unique_ptr<Process> process_;
  std::unique_ptr<Stream> stream_;
  Instant started_;
  Instant deadline_ = Instant::max();
  std::uint64_t launches_ = 0;
  int failed_starts_ = 0;
};

}  // namespace holm::kernel
