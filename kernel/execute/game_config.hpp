// All that a spec and its plugins' declarations decide about a game, but the types.
#pragma once

#include <string>
#include <vector>

#include "holm/v1/game.pb.h"
#include "holm/v1/plan.pb.h"
#include "holm/v1/plugin.pb.h"
#include "kernel/schedule/plan.hpp"
#include "kernel/world/scene.hpp"

namespace holm::kernel {

struct GameConfig {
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

inline std::uint32_t tick_rate_of(const v1::GameSpec& spec) {
  constexpr std::uint32_t kDefaultTickRate = 60;
  return spec.tick_rate() == 0 ? kDefaultTickRate : spec.tick_rate();
}

}  // namespace holm::kernel
