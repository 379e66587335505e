// From a spec to a lineup: it starts the plugins that need a process, greets them, and makes the
// plan. It never waits and never touches a world, so a game can go on beside it.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/runtime/declarations.hpp"
#include "kernel/runtime/seat.hpp"
#include "kernel/world/scene.hpp"

namespace holm::kernel {

/// All that a spec and its plugins' declarations decide about a game, but the types.
struct Lineup {
  struct Member {
    std::string name;
    v1::Welcome welcome;
  };

  std::vector<Member> members;  ///< In the game's order.
  ecs::Plan plan;
  v1::Plan report;
  ecs::Scene scene;
  std::vector<ecs::Scene> scenes;
  std::vector<v1::SceneInfo> scene_infos;
  /// Their values stay in the world.
  ecs::TypeSet undeclared;
  v1::GameSpec spec;  ///< Without its scenes.
};

class Audition {
 public:
  /// What a game has now; for one that is starting, no seat and no lineup. It stays as it is for as
  /// long as the audition is advanced.
  struct Present {
    /// Each keeps its process unless the spec or the new types rule that out.
    const Seats& seats;
    /// Each keeps its id.
    const ecs::Registry& types;
    /// Its scenes stay if the spec has none.
    const std::optional<Lineup>& lineup;
    /// What those scenes have values of.
    const ecs::Registry& scene_types;
    std::uint32_t tick_rate;
    /// The spec that it began with.
    const v1::GameSpec& first;
  };

  Audition(v1::GameSpec spec, Host& host, Present present);

  /// Acts on what has happened, and says whether the results are there. An error has one fault on
  /// each line.
  absl::StatusOr<bool> advance();
  /// When advance() must be called even if nothing happens.
  [[nodiscard]] Instant next_deadline() const;

  /// Those with a new process.
  Seats newcomers;
  std::optional<ecs::Registry> registry;
  /// None if the spec asks only for declarations.
  std::optional<Lineup> lineup;

 private:
  absl::Status start_plugins();
  absl::Status poll();
  absl::Status welcome();
  absl::Status renew(const Seat& seat);
  [[nodiscard]] bool is_outdated(const Seat& seat, const v1::Welcome& welcome) const;
  absl::Status renew_those_with_other_access(const ecs::Plan& plan);
  absl::Status compile_scenes();
  [[nodiscard]] std::vector<const Plugin*> plugins() const;

  v1::GameSpec spec_;
  Host& host_;
  Present present_;
  bool keeps_scenes_;
  std::vector<v1::SceneInfo> scene_infos_;
  bool has_started_ = false;
  std::vector<Lineup::Member> members_;
};

}  // namespace holm::kernel
