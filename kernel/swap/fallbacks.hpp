// The builds that swaps have replaced, for as long as their successors are not proven: until each
// fixed and frame system of those has committed a run. That may be never, so no process is kept.
#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "holm/v1/files.pb.h"
#include "kernel/execute/calls/plugin_slot.hpp"

namespace holm::kernel {

/// The game before one swap.
struct Fallback {
  v1::GameSpec spec;
  ecs::Registry types;
  /// All of a save but the world.
  v1::Save history;
  /// Only if the swap has changed values in a way that cannot be undone on a later world.
  std::optional<ecs::Snapshot> world;
  std::vector<os::FolderLock> locked_builds;

  /// Those that the swap changed or added, and its whole spec.
  std::set<std::string> packages;
  std::string next_spec;

  /// Whether more than `packages` goes back: no swap has followed, or the world goes back too.
  [[nodiscard]] bool is_whole(const v1::GameSpec& present) const {
    return world || present.SerializeAsString() == next_spec;
  }
  [[nodiscard]] v1::GameSpec spec_to_return_to(const v1::GameSpec& present) const;
  /// Each keeps its id.
  [[nodiscard]] absl::StatusOr<ecs::Registry> types_to_return_to(const ecs::Registry& present,
                                                                 bool whole) const;
};

class Fallbacks {
 public:
  static constexpr std::size_t kMostKept = 16;

  void add(Fallback fallback);
  /// Notes which systems have committed, and drops the fallbacks of swaps that are now proven.
  void drop_proven(PluginSlots& slots);
  /// Puts on trial the packages that it covers and those of `also`, and no others.
  void mark_trials(PluginSlots& slots, const std::set<std::string>& also = {}) const;
  /// For a world that begins anew.
  void forget_world();

  [[nodiscard]] bool empty() const { return fallbacks_.empty(); }
  [[nodiscard]] bool covers(const std::string& package) const;
  /// Removes the latest that covers the package, and the later ones that it would undo too.
  Fallback take(const std::string& package);

 private:
  std::list<Fallback> fallbacks_;  // The oldest first.
};

}  // namespace holm::kernel
