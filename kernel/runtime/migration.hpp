// Takes a world's values to a new set of types, for a swap or a load.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/runtime/runner.hpp"
#include "kernel/schedule/plan.hpp"
#include "kernel/world/conversion.hpp"

namespace holm::kernel {

class Migration {
 public:
  /// Changes nothing. An error lists, one on each line, what would be lost and has no hook.
  static absl::StatusOr<Migration> prepare(const ecs::World& world, const ecs::Registry& after,
                                           const ecs::Plan& plan);

  /// Gives the world the new types, and the values that need no hook.
  ecs::World::FormerTypes begin(ecs::World& world, ecs::Registry after);
  /// Once the plan is bound, and before any other run or tidy().
  absl::Status run_hooks(ecs::World& world, Seats& seats, Runner& runner);

  /// Those with another layout, whether or not they have values.
  [[nodiscard]] const ecs::TypeSet& changed() const { return changed_; }
  /// The names of those that have values.
  [[nodiscard]] std::vector<std::string> migrated() const;

 private:
  struct Move {
    ecs::TypeId type;
    std::string name;
    std::uint64_t rows;
    ecs::Conversion conversion;
    std::string hook;
    std::optional<ecs::Conversion> to_argument;
    // From begin() until the hook has run.
    std::string arguments;
    std::string values;
  };

  static void choose_hook(Move& move, const ecs::Shape& stored, const ecs::Registry& after,
                          const ecs::Plan& plan);

  ecs::TypeSet changed_;
  std::vector<Move> moves_;
};

}  // namespace holm::kernel
