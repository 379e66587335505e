// Applies the commands and events of runs that have ended, in plan order.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/execute/calls/job.hpp"
#include "kernel/host/console.hpp"

namespace holm::kernel {

struct QueuedTransaction {
  v1::Transaction transaction;
  std::string caller;
};

/// Returns the transactions that the jobs queued.
std::vector<QueuedTransaction> apply_outputs(std::span<Job> jobs, GameState& state,
                                             Console& console);

}  // namespace holm::kernel
