// One run that is due, through all the attempts that it takes.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "kernel/runtime/bound_system.hpp"
#include "kernel/runtime/run_output.hpp"

namespace holm::kernel {

struct Job {
  /// A run is skipped after this many failures, or after one missed deadline.
  static constexpr int kAttempts = 3;

  enum class State { kWaiting, kRunning, kAnswered, kLost, kCommitted, kSkipped };

  BoundSystem* system;
  Lane lane;
  std::uint64_t random = 0;
  /// Of a call in a transaction, or of a migrate hook, with its handles adopted.
  std::string argument;
  /// For a migrate hook: what was carried over by name, and how many values each of the two has.
  std::string migrated;
  std::uint64_t rows = 1;

  State state = State::kWaiting;
  RunOutput output;
  /// Something that it asked failed, so this attempt cannot count whatever it answers.
  bool is_void = false;
  /// Of its own system, and of each that it asks.
  std::map<const BoundSystem*, int> failures;
  /// Times that it was next in line and had to wait for a new process.
  int repeats = 0;
  /// Why it was skipped.
  std::string reason;
  /// With `verify`: the digest of the same run in a fresh process.
  std::optional<std::string> rehearsal;
};

}  // namespace holm::kernel
