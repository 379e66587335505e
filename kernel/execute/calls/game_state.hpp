// What every run of a game works on.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "holm/v1/frame.pb.h"
#include "kernel/world/scene.hpp"
#include "kernel/world/world.hpp"

namespace holm::kernel {

class BoundSystem;

/// The reader of the cursors through which tools see events.
inline constexpr const char* kToolReader = "holm.tools";

/// A bool, integer or enum in a resource.
class ResourceField {
 public:
  /// The resource has such a field.
  ResourceField(const ecs::Registry& registry, ecs::TypeId resource, const std::string& field)
      : name(registry.type(resource).name + "." + field), resource_(resource) {
    const auto [offset, shape] = *ecs::find_field(registry.type(resource), field);
    offset_ = offset;
    kind_ = shape->kind == ecs::Kind::kEnum ? shape->element[0].kind : shape->kind;
  }

  [[nodiscard]] std::int64_t value_in(const ecs::World& world) const {
    return ecs::load_integer(kind_, world.resource(resource_).value(0, 0) + offset_);
  }

  std::string name;  ///< "package.Resource.field".

 private:
  ecs::TypeId resource_;
  std::uint32_t offset_;
  ecs::Kind kind_;
};

struct GameState {
  GameState(ecs::Registry registry, bool rollback, std::uint32_t tick_rate)
      : world(std::move(registry), rollback), tick_rate(tick_rate) {}

  ecs::World world;
  std::vector<ecs::Scene> scenes;
  std::vector<std::string> scene_names;
  /// What committed runs have asked for, in plan order, until someone takes it.
  std::vector<v1::Steering> steering;
  /// By every name that they answer to.
  std::map<std::string, BoundSystem*> manual_systems;
  /// The value of each state that the game is in, by the name of its field.
  std::map<std::string, std::int64_t> entered;

  std::uint32_t tick_rate;
  std::uint64_t seed = 0;
  std::uint64_t tick = 0;

  // Of the frame in progress.
  double frame_seconds = 0;
  double fraction = 0;
  bool paused = false;
};

}  // namespace holm::kernel
