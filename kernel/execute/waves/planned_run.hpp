// A system's place in the waves of a tick or a frame.
#pragma once

#include <vector>

#include "kernel/execute/calls/job.hpp"

namespace holm::kernel {

struct PlannedRun {
  BoundSystem* system;
  Lane lane;
  std::size_t wave;
  /// The positions of those that `before` and `after` put ahead of it.
  std::vector<std::size_t> after;
  bool is_last_of_plugin = false;

  // These are of the present pass through the waves.

  /// It has run, was skipped, or was not due.
  bool is_over = false;
  /// It has left something that waits for the end of its wave.
  bool has_output = false;
  /// In a batch, before it had a job of its own.
  FailureCounts failures;
};

}  // namespace holm::kernel
