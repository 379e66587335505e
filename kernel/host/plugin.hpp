// One plugin, through all the processes that it takes in a game.
//
// It starts its processes, shakes hands with them, carries their messages, and ends a process that
// fails. It knows nothing of runs or the world: whoever gets a Fault from it does the rolling back.
//
// In place of a process of its own it can have a *guest*, which someone else has started. The
// kernel never signals a guest: it only ends its stream.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "holm/v1/control.pb.h"
#include "holm/v1/game.pb.h"
#include "kernel/host/deadline.hpp"
#include "kernel/host/grants.hpp"
#include "kernel/host/handshake.hpp"
#include "kernel/host/host.hpp"
#include "kernel/host/process_source.hpp"
#include "kernel/transport/pipe_stream.hpp"

namespace holm::kernel {

/// Why a process that had shaken hands is gone. Unless it was a guest, all its group is dead by the
/// time anyone sees this.
struct Fault {
  std::string cause;  ///< Follows a name: "was killed by SIGSEGV". Empty for a missed deadline.
  bool missed_deadline = false;
  bool had_segments = false;
  /// It may have written to any segment.
  bool mapped_too_much = false;
};

/// "2 s".
std::string in_seconds(std::chrono::nanoseconds duration);

/// What a message that the kernel did not expect says of its sender: "failed: ...".
std::string unexpected(const v1::FromPlugin& message);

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
    bool has_pipes = false;
    bool keeps_matches = false;
    bool takes_batches = false;
  };

  Plugin(v1::PluginSpec spec, Host& host);
  ~Plugin();

  /// From kDown. The handshake goes on in poll().
  void start();
  /// The handshake waits for this after Hello.
  void set_welcome(v1::Welcome welcome) { handshake_.set_welcome(std::move(welcome)); }
  [[nodiscard]] const v1::Welcome& welcome() const { return handshake_.welcome(); }

  /// Acts on whatever has happened to the process and its stream. A plugin that is down starts
  /// again by itself, after a pause if its last process died early, before it had any work.
  Event poll(Instant now);
  /// When poll() must be called even if nothing happens.
  [[nodiscard]] Instant next_deadline() const {
    return std::min(next_start_, deadline_.next_check());
  }

  /// These are for kReady. The process fails if poll() finds that it has passed the deadline.
  void send(const v1::ToPlugin& message) { stream_->send(message); }
  void set_deadline(Instant now, TimeBudget budget) { deadline_.set(now, budget); }
  void clear_deadline() { deadline_.clear(); }
  /// For set_deadline(), once a call that now waits for another goes on.
  TimeBudget time_left(Instant now);
  /// Ends the process for a cause that only the caller could see.
  Fault fail(std::string cause);

  /// Ends any process; none starts until restart().
  void quarantine();
  /// Ends any process, and starts afresh.
  void restart();

  /// The spec to start a guest with. Its token is good for as long as this object lives.
  v1::PluginSpec invite();
  /// Whether an invited guest is waiting for switch_to_guest().
  [[nodiscard]] bool has_waiting_guest() const;
  /// Ends any process, and shakes hands with the guest in its place.
  void switch_to_guest();
  /// Whether it has no processes but guests.
  [[nodiscard]] bool is_external() const { return !spec_.guest_token().empty(); }
  [[nodiscard]] bool awaits_guest() const { return is_external() && state_ == State::kStarting; }
  /// Whether its process is a guest, or has a debugger attached.
  [[nodiscard]] bool is_debugged() const;
  /// Whether an answer is overdue, and only a debugger or the want of a guest excuses that.
  [[nodiscard]] bool is_held() const { return deadline_.is_held() || awaits_guest(); }

  /// Ends the stream, which tells the process to exit. One that has no stream yet is killed.
  void request_exit();
  [[nodiscard]] bool has_live_process() const { return process_ && !process_->has_exited(); }

  [[nodiscard]] const std::string& name() const { return spec_.name(); }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] v1::PluginStatus status() const;
  /// What its first process said, once it has. Later ones must agree.
  [[nodiscard]] const std::optional<v1::Hello>& hello() const { return handshake_.hello(); }
  [[nodiscard]] const std::optional<v1::Declare>& declared() const { return handshake_.declared(); }
  /// As its last process said.
  [[nodiscard]] bool takes_batches() const { return takes_batches_; }
  ProcessSource& source() { return source_; }
  [[nodiscard]] const v1::PluginSpec& spec() const { return spec_; }
  /// Whether the folder of its build has been deleted, so that no new process can start.
  [[nodiscard]] bool has_lost_build() const { return build_lock_.was_deleted(); }
  /// "motion cannot start: ...", if it has ever been quarantined for that.
  [[nodiscard]] const std::string& start_failure() const { return start_failure_; }

  Progress progress;
  Grants grants;

 private:
  void begin_handshake();
  bool is_late(Instant now);
  void poll_handshake(Instant now);
  std::optional<std::string> accept_hello(const v1::Hello& hello);
  void become_ready(Instant now);
  void fail_start(const std::string& cause, bool worth_retrying);
  Event poll_running(Instant now);
  [[nodiscard]] bool is_lost() const;
  std::string cause_of_loss();
  void end_process();

  v1::PluginSpec spec_;
  Host& host_;
  os::FolderLock build_lock_;
  ProcessSource source_{spec_, host_};
  Handshake handshake_;
  bool takes_batches_ = false;
  std::string guest_token_;

  State state_ = State::kDown;
  std::string token_;
  std::unique_ptr<os::ProcessGroup> process_;
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<PipeStream> pipes_;  // Until it becomes the stream.
  Instant started_;
  pid_t client_ = 0;
  bool is_guest_ = false;
  bool has_own_debugger_ = false;
  Instant next_start_ = Instant::max();
  Deadline deadline_;
  std::uint64_t launches_ = 0;
  int failed_starts_ = 0;
  bool was_late_to_start_ = false;
  std::string start_failure_;
};

}  // namespace holm::kernel
