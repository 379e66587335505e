// From declarations to the order in which systems run.
//
// Order is by stage, then by `before` and `after`, then as the systems are given. A wave is a set
// of systems of one stage that neither conflict nor are ordered against each other.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/schedule/composition.hpp"

namespace holm::ecs {

struct Wave {
  std::string stage;                 ///< Empty for a start hook.
  std::vector<std::size_t> systems;  ///< In the order in which their commands apply.
};

struct Plan {
  /// One system before another.
  struct Pair {
    std::size_t first;
    std::size_t second;
  };

  Composition composition;
  std::vector<Wave> start;  ///< One hook in each, so that each sees what the earlier ones made.
  std::vector<Wave> tick;
  std::vector<Wave> frame;
  /// The pairs that keep a system out of the wave before its own.
  std::vector<Pair> waits;
  /// Conflicting systems of different packages that only the order of the packages puts in order.
  std::vector<Pair> unordered;
  /// Each `before` and `after`, also across stages and of disabled systems.
  std::vector<Pair> constraints;
};

/// An error lists every fault, one on each line.
absl::StatusOr<Plan> make_plan(std::span<const System> systems, const PlanRules& rules);

}  // namespace holm::ecs
