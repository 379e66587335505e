// Takes the values of one type to its new layout: by name, and then by a migrate hook if one fits.
#pragma once

#include <optional>
#include <string>

#include "kernel/execute/game_instance.hpp"
#include "kernel/schedule/plan.hpp"
#include "kernel/world/conversion.hpp"

namespace holm::kernel {

class ValueMigration {
 public:
  /// The hooks are those for the type of the same name in `registry`, if it has one.
  ValueMigration(const ecs::Shape& stored, const ecs::Type& type, const ecs::Registry& registry,
                 const ecs::Plan& plan);

  /// What would be lost, if there is no hook to take that on.
  [[nodiscard]] absl::Status check() const;
  [[nodiscard]] bool has_hook() const { return !hook_.empty(); }
  [[nodiscard]] const ecs::Conversion& conversion() const { return conversion_; }

  /// Carries over what can be by name. `fallback` is one new value.
  absl::Status convert(ecs::Bytes stored, std::uint64_t rows, ecs::Bytes fallback, ecs::Heap& heap);
  /// Once the plan is bound, and before the world is cleaned up.
  absl::Status run_hook(GameInstance& game);
  /// For values that were converted in another heap than the game's.
  absl::Status run_hook(GameInstance& game, ecs::Heap& heap);

  /// The new ones, from convert() on.
  std::string values;

 private:
  [[nodiscard]] BoundSystem& hook_in(GameInstance& game) const;

  std::string name_;
  ecs::Conversion conversion_;
  std::string hook_;
  std::optional<ecs::Conversion> to_argument_;
  std::string arguments_;
  std::uint64_t rows_ = 0;
};

/// Brings a saved state that is a struct into the layout that the slot's load hook takes.
absl::Status migrate_state(const PluginSlot& slot, std::string& state, GameInstance& game);

}  // namespace holm::kernel
