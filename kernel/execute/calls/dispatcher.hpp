// The calls that are in flight: it sends runs, passes asks on, and takes in the answers. It changes
// nothing that was committed, and leaves what to do about a fault to its caller.
//
// A plugin works on one call at a time. One that waits for an answer can be asked in turn, so each
// has a stack of calls. The newest call of all is always on top of its stack, so asks cannot
// deadlock. A batch is one call, and asks nothing.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernel/execute/calls/run_context.hpp"

namespace holm::kernel {

/// A plugin whose process has failed, and is gone.
struct Failure {
  PluginSlot* slot;
  Fault fault;
  /// What it was running, and for which job; both null if it died idle.
  BoundSystem* system = nullptr;
  Job* job = nullptr;
  /// How many runs of the same batch had finished before.
  std::size_t earlier_runs = 0;
  /// Its job was void already, so it may have failed only for want of an answer.
  bool was_void = false;
  /// If this may have been the last attempt at the run, and capsules are wanted. It lacks the
  /// build's files.
  std::optional<v1::Capsule> capsule;
};

class Dispatcher {
 public:
  explicit Dispatcher(RunContext& context) : context_(context) {}

  /// With no call in flight, after the slots have changed.
  void reset_call_stacks() { stacks_.assign(context_.slots.size(), {}); }

  /// Starts waiting jobs, at most `limit` at a time and none after a failure, and returns as soon
  /// as no call is in flight. Their plugins are ready.
  void dispatch(std::span<Job> jobs, std::size_t limit);

  /// With no call in flight: waits for something to happen, at most until `deadline`, and takes it
  /// in.
  void poll(Instant deadline);

  /// Ends a plugin's process for a cause that the caller has found.
  void fail(PluginSlot& slot, std::string cause);

  std::vector<Failure> failures;
  /// What the backend has sent, until someone takes it.
  std::optional<v1::Frame> frame;

 private:
  struct CallStack {
    std::vector<std::shared_ptr<Call>> stack;
    std::deque<std::shared_ptr<Call>> queue;  // Asks that wait for their turn.
    bool is_involved = false;
  };

  CallStack& calls_of(const PluginSlot& slot);
  bool is_busy();
  [[nodiscard]] std::chrono::nanoseconds deadline_of(const BoundSystem& system) const;
  void start_jobs(std::span<Job> jobs, std::size_t limit);
  void start(const std::shared_ptr<Call>& call);
  void resume(Call& call, const v1::ToPlugin& message);
  void send_next(PluginSlot& slot);
  /// Returns whether only pipes can have news.
  bool wait_for_answers();
  /// Unless `of_all`, or a process has ended, only from the plugins that the jobs involve.
  void collect(bool of_all);
  void collect(PluginSlot& slot, Instant now);
  /// Whether its batch has gone on to a later run.
  bool follow_progress(PluginSlot& slot);
  void count_times(const Call& call, const v1::Done& done);
  void on_message(PluginSlot& slot, const v1::FromPlugin& message);
  absl::Status finish(Call& call, const v1::Done& done);
  absl::Status ask(const std::shared_ptr<Call>& call, const v1::Ask& ask);
  void on_fault(PluginSlot& slot, Fault fault);
  void serve_while_debugged();

  RunContext& context_;
  std::vector<CallStack> stacks_;  // By slot.
  std::vector<PluginSlot*> involved_;
  bool has_uncollected_ = false;  // News of the other plugins may have come.
  std::uint64_t next_id_ = 1;
};

}  // namespace holm::kernel
