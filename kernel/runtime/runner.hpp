// Takes a group of runs from the first call to the commit, through whatever fails on the way.
//
// Whenever no call is in flight there is a *reckoning*: everything that a failed plugin could write
// is rolled back, with the runs that touched it. In a wave the other runs are then committed, and
// after a fault the rest go one at a time, so that a further fault has only one possible cause. In
// a transaction nothing is committed before the last call, and any fault starts it over.
#pragma once

#include <cstdint>
#include <set>
#include <span>

#include "kernel/runtime/dispatcher.hpp"
#include "kernel/world/write_audit.hpp"

namespace holm::kernel {

class Runner {
 public:
  /// A plugin is quarantined when one of its systems is skipped this often in a row.
  static constexpr int kSkipsToQuarantine = 3;
  /// A run is skipped once this many faults have held it up, whoever was to blame.
  static constexpr int kMostRepeats = 20;

  struct Settings {
    std::size_t most_at_once;
    bool verify;
    /// A folder; if empty, no capsules are written.
    std::string capsules;
    Dispatcher::WhileHeld while_held;
  };

  struct Record {
    /// Whether a run was ever skipped, or a plugin quarantined.
    bool has_given_up = false;
    std::uint64_t lost_events = 0;
  };

  Runner(Host& host, GameState& state, Seats& seats, Trace& trace, Settings settings);

  /// With no run due, after the seats have changed.
  void reseat() { dispatcher_.reseat(); }

  /// Leaves each job committed or skipped. Its commands are still to be applied.
  void run_wave(std::span<Job> jobs);
  /// Commits all the jobs, and returns null; or else none, and returns the one that refused or was
  /// skipped.
  const Job* run_transaction(std::span<Job> jobs);

  /// Waits for a process, and runs its `create` and `load` hooks. False if the plugin is
  /// quarantined.
  bool prepare(Seat& seat);

  /// Runs a migrate hook, in a process that need not be prepared. False if it was skipped.
  bool migrate(Job& job);

  /// Prepares the plugins that have restarted by themselves, though no run has needed them yet.
  void prepare_restarted();

  /// With no run due: waits for something to happen, at most until `deadline`, and deals with
  /// plugins that have died or are starting.
  void tend(Instant deadline);
  /// With no run due: ends a plugin's process for a cause that the caller has found.
  void fail(Seat& seat, std::string cause);
  void quarantine(Seat& seat);
  std::optional<v1::Frame> take_frame() { return std::exchange(dispatcher_.frame, std::nullopt); }

  void report(const std::string& message) { host_.console.report(message); }
  void report_once(const std::string& message);

  /// Whether `verify` has found anything.
  [[nodiscard]] bool has_findings() const { return settings_.verify && !suspects_.empty(); }

  Record record;

 private:
  [[nodiscard]] static bool are_prepared(std::span<const Job> jobs);
  void complete(std::span<Job> jobs);
  void prepare(std::span<Job> jobs);
  void fly(std::span<Job> jobs, std::size_t first, std::size_t count, std::size_t limit);
  [[nodiscard]] ecs::TypeSet tainted_by(const Casualty& casualty) const;
  void reckon(std::span<Job> jobs, bool undo_all = false, bool was_parallel = false);
  bool await_process(Seat& seat);
  bool run_hook(Job& job);
  void judge(Casualty& casualty, bool excused);
  void leave(v1::Capsule capsule, const BoundSystem& system);
  void skip(Job& job, BoundSystem& system, const std::string& message, bool is_own_fault);
  void count_skip(BoundSystem& system);
  void undo_stray_writes(std::span<Job> flown, std::span<const Job> group);
  void commit(Job& job);
  void note_quarantines();

  // These are in runner_events.cpp.
  void leave_out_failing_events(Job& job);
  /// Nothing if it cannot be found out.
  std::optional<bool> succeeds_with(const Job& job, const ecs::EventBatch& events);
  std::string lose(const BoundSystem& system, const ecs::EventBatch& events);
  // These are in runner_verify.cpp.
  void rehearse(std::span<Job> jobs);
  void compare(const Job& job);
  void accuse(const std::string& systems, const std::string& finding);
  [[nodiscard]] std::string digest(const Job& job) const;

  Host& host_;
  GameState& state_;
  Seats& seats_;
  Settings settings_;
  Dispatcher dispatcher_;
  ecs::WriteAudit audit_;
  std::set<std::string> reported_;
  std::set<std::string> suspects_;
};

}  // namespace holm::kernel
