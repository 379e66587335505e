// Applies the commands and events of runs that have ended, in plan order.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/execute/calls/job.hpp"
#include "kernel/host/console.hpp"

namespace holm::kernel {

/// Of a committed run.
struct PendingOutput {
  const BoundSystem* system;
  Lane lane;
  RunOutput output;
  /// What the systems that it asked have posted.
  v1::Steering asked;
};

struct QueuedTransaction {
  v1::Transaction transaction;
  std::string caller;
};

/// The outputs are of one wave or transaction. Returns the transactions that they queued. The world
/// is still to be cleaned up.
std::vector<QueuedTransaction> apply_outputs(std::span<PendingOutput> outputs, GameState& state,
                                             Console& console);

/// The same for jobs with no followers, and it cleans the world up.
std::vector<QueuedTransaction> apply_outputs(std::span<Job> jobs, GameState& state,
                                             Console& console);

}  // namespace holm::kernel
