// Takes a world's values to a new set of types, for a swap or a load.
#pragma once

#include <string>
#include <vector>

#include "kernel/swap/value_migration.hpp"

namespace holm::kernel {

class Migration {
 public:
  /// Going back to an earlier build loses the fields that it does not have.
  enum class Way { kForward, kBack };

  /// Changes nothing. An error lists, one on each line, what would be lost and has no hook.
  static absl::StatusOr<Migration> prepare(const ecs::World& world, const ecs::Registry& after,
                                           const ecs::Plan& plan, Way way = Way::kForward) {
    return prepare(world, after, plan, after, way);
  }
  /// For a plan whose type ids are those of `plan_types`.
  static absl::StatusOr<Migration> prepare(const ecs::World& world, const ecs::Registry& after,
                                           const ecs::Plan& plan, const ecs::Registry& plan_types,
                                           Way way = Way::kForward);

  /// Gives the world the new types, and the values that need no hook.
  ecs::World::FormerTypes begin(ecs::World& world, ecs::Registry after);
  /// Once the plan is bound, and before any other run or clean_up(). Also migrates saved states.
  absl::Status finish(GameInstance& game);
  /// The same without the states, for a world that may be another than the game's.
  absl::Status finish_values(ecs::World& world, GameInstance& game);

  /// Those with another layout, whether or not they have values.
  [[nodiscard]] const ecs::TypeSet& changed() const { return changed_; }
  /// The names of those that have values.
  [[nodiscard]] std::vector<std::string> migrated() const;
  /// Whether the way back would lose nothing but fields that are new.
  [[nodiscard]] bool is_reversible() const { return is_reversible_; }

 private:
  struct Move {
    /// They differ where a type takes over the values that the world has under its former name.
    ecs::TypeId from;
    ecs::TypeId to;
    std::string name;
    std::uint64_t rows;
    ValueMigration migration;
    std::vector<ecs::EntityId> entities;  // If they differ.
  };

  static void take_over(Move& move, ecs::World& world, Console& console);

  ecs::TypeSet changed_;
  std::vector<Move> moves_;
  bool is_reversible_ = true;
  absl::Status status_;
};

}  // namespace holm::kernel
