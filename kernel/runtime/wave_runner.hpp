// Takes one wave from its first call to its last command, through whatever fails on the way.
//
// Runs go out in parallel. Whenever none is in progress there is a *reckoning*: everything that a
// failed plugin could write is rolled back, with the runs that touched it, and the other runs are
// committed. After a fault the rest of the wave goes one run at a time, so that a further fault has
// only one possible cause.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "kernel/host/host.hpp"
#include "kernel/runtime/bound_system.hpp"

namespace holm::kernel {

class WaveRunner {
 public:
  /// A run is skipped after this many failures, or after one missed deadline.
  static constexpr int kAttempts = 3;
  /// A plugin is quarantined when one of its systems is skipped this often in a row.
  static constexpr int kSkipsToQuarantine = 3;

  /// `jobs` is the most runs at a time, or 0.
  WaveRunner(Host& host, ecs::World& world, std::deque<Seat>& seats, std::uint32_t jobs);

  void run(std::span<BoundSystem* const> wave, const Moment& moment);

  /// Between waves: waits for something to happen, at most until `deadline`, and deals with plugins
  /// that have died or are starting.
  void tend(Instant deadline, const Moment& moment);

  [[nodiscard]] std::uint64_t lost_events() const { return lost_events_; }
  /// Whether a run was ever skipped, or a plugin quarantined.
  [[nodiscard]] bool has_given_up() const { return has_given_up_; }

 private:
  struct Job {
    enum class State { kWaiting, kRunning, kAnswered, kFailed, kCommitted, kSkipped };

    BoundSystem* system;
    Lane lane;
    State state = State::kWaiting;
    int failures = 0;
    ecs::CommandList commands;
  };
  struct Casualty {
    Seat* seat;
    Job* job;  // Null if it died idle.
    Fault fault;
    ecs::TypeSet tainted;
  };

  [[nodiscard]] std::size_t count(Job::State state) const;
  void dispatch(const Moment& moment, std::size_t limit);
  void wait(Instant deadline);
  void collect();
  void collect(Seat& seat, Instant now);
  ecs::TypeSet tainted_by(const Seat& seat, const Fault& fault) const;
  void reckon(const Moment& moment);
  void judge(const Casualty& casualty, const Moment& moment);
  /// Whether the plugin is quarantined. The first time that it is, the user hears of it.
  bool note_quarantine(Seat& seat);
  void apply_commands();
  void report_losses(BoundSystem& system, const ecs::Dropped& before);
  void report_once(const std::string& message);

  Host& host_;
  ecs::World& world_;
  std::deque<Seat>& seats_;
  std::size_t most_at_once_;
  std::vector<Job> jobs_;
  std::vector<Casualty> casualties_;
  std::set<std::string> reported_;
  std::uint64_t lost_events_ = 0;
  bool has_given_up_ = false;
};

}  // namespace holm::kernel
