// One run that is due, through all the attempts that it takes.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "kernel/execute/calls/bound_system.hpp"
#include "kernel/execute/calls/run_output.hpp"

namespace holm::kernel {

/// Of one system within one job.
struct FailureCounts {
  static constexpr int kMostCrashes = 3;
  static constexpr int kMostMissedDeadlines = 2;

  [[nodiscard]] bool are_final() const {
    return crashes >= kMostCrashes || missed_deadlines >= kMostMissedDeadlines;
  }
  [[nodiscard]] bool may_be_last_attempt() const {
    return crashes == kMostCrashes - 1 || missed_deadlines == kMostMissedDeadlines - 1;
  }

  int crashes = 0;
  int missed_deadlines = 0;
};

/// A later run of the same plugin, which goes in one batch with a job's own.
struct Follower {
  BoundSystem* system;
  Lane lane;
  std::uint64_t random;
};

/// With followers, all that ran of the batch is committed or undone as one.
struct Job {
  /// kFailed: for good, with all its events; it may yet succeed with fewer.

  enum class State { kWaiting, kRunning, kAnswered, kLost, kFailed, kCommitted, kSkipped };

  [[nodiscard]] bool is_waiting() const { return state == State::kWaiting; }

  /// Its own for 0, and then the followers'.
  [[nodiscard]] BoundSystem& nth_system(std::size_t nth) const {
    return *(nth == 0 ? system : followers[nth - 1].system);
  }
  /// Whether it holds for any system that has run in the last answered attempt.
  [[nodiscard]] bool any_finished(const auto& condition) const {
    for (std::size_t nth = 0; nth <= last_finished; ++nth) {
      if (condition(nth_system(nth))) return true;
    }
    return false;
  }

  BoundSystem* system;
  Lane lane;
  std::uint64_t random = 0;
  /// Of a call in a transaction, or of a migrate hook, with its handles adopted.
  std::string argument;
  /// For a migrate hook: what was carried over by name, and how many values each of the two has.
  std::string migrated;
  std::uint64_t rows = 1;

  State state = State::kWaiting;
  RunOutput output;  ///< Of the last run that finished; those before it had none.
  /// Something that it asked failed, or it may have read a stray write, so this attempt cannot
  /// count whatever it answers.
  bool is_void = false;
  /// Of its own system, of its followers, and of each that it asks.
  std::map<const BoundSystem*, FailureCounts> failures;
  /// Times that it was next in line and had to wait for a new process.
  int repeats = 0;
  /// Why it was skipped.
  std::string reason;
  /// If it is not to get all its unread events.
  std::optional<ecs::EventBatch> events;
  /// It only finds out whether those succeed, and is undone either way.
  bool is_probe = false;
  /// What the systems that it asked have posted.
  v1::Steering asked;
  std::vector<Follower> followers;
  /// The followers are no longer sent, after a failure that takes more care.
  bool is_split = false;
  /// For nth_system().
  std::size_t last_finished = 0;
  /// With `verify`: the digest of the same run in a fresh process.
  std::optional<std::string> expected_digest;
};

}  // namespace holm::kernel
