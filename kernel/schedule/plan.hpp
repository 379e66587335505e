// From declarations to the order in which systems run.
//
// Order is by stage, then by `before` and `after`, then as the systems are given. A wave is a set
// of systems of one stage that neither conflict nor are ordered against each other.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/schedule/system.hpp"

namespace holm::ecs {

struct PlanRules {
  std::vector<std::string> stages;  ///< At least one.
  std::size_t default_stage = 0;
  /// A `before` or `after` that names a system of one of these is ignored.
  std::vector<std::string> absent_packages;
};

struct Wave {
  std::string stage;                 ///< Empty for a start hook.
  std::vector<std::size_t> systems;  ///< In the order in which their commands apply.
};

struct Plan {
  std::vector<Wave> start;  ///< One hook in each, so that each sees what the earlier ones made.
  std::vector<Wave> tick;
};

/// An error lists every fault, one on each line.
absl::StatusOr<Plan> make_plan(std::span<const System> systems, const PlanRules& rules);

}  // namespace holm::ecs
