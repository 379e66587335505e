// Moves an entity by as much as its clips would have moved their root node over the ground.
#include <transform/hierarchy.hpp>

#include "models.hpp"
#include "steps.hpp"

namespace {

using Placeables = holm::Query<Transform, holm::Optional<const holm::Parent>>;

/// In the last tick, in the model's space.
glm::vec3 root_travel(const Posture& posture, const Rig& rig, gltf::Pose& pose) {
  glm::vec3 travel{0};
  for (const auto& track : std::span(posture.tracks).first(posture.count)) {
    if (track.layer != 0 || track.time_step == 0) continue;
    const auto position_at = [&](float time) {
      pose.evaluate(rig.model, std::array{gltf::Track{.clip = track.clip, .time = time}});
      return glm::vec3(pose.globals[posture.root][3]);
    };
    const float duration = rig.model.clips[track.clip].duration;
    const float before = track.time - track.time_step;
    const float laps = track.loops && duration > 0 ? -std::floor(before / duration) : 0;
    glm::vec3 own = position_at(track.time) - position_at(before + laps * duration);
    if (laps != 0) own += laps * (position_at(duration) - position_at(0));
    travel += own * track.weight;
  }
  return {travel.x, 0, travel.z};
}

/// The entity's own Character, or else that of its nearest ancestor with one.
std::optional<holm::Row> character_of(holm::Entity entity, Placeables all,
                                      std::span<const holm::UntypedQuery> characters) {
  if (characters.empty()) return std::nullopt;
  while (const auto found = all.get(entity)) {
    if (const auto row = characters[0].get(entity)) return row;
    const holm::Parent* parent = std::get<1>(*found);
    entity = parent != nullptr ? parent->entity : holm::Entity();
  }
  return std::nullopt;
}

void move_roots(
    holm::Context& ctx,
    holm::Query<const Posture, holm::With<RootMotion>, holm::With<Playback>, holm::Without<Layer>>
        movers,
    Placeables all, Meshes meshes, Prefabs prefabs,
    std::span<const holm::UntypedQuery> characters) {
  gltf::Pose pose;
  movers.each([&](holm::Entity entity, const Posture& posture) {
    const Rig* rig = rig_of(entity, meshes, prefabs);
    const auto found = all.get(entity);
    if (rig == nullptr || !found || posture.root == gltf::kNone) return;
    auto [own, parent] = *found;
    const auto place = transform::Pose::of(own);
    const glm::vec3 travel = place.rotation * (place.scale * root_travel(posture, *rig, pose));
    const auto character = character_of(entity, all, characters);
    if (!character) {
      own.position = transform::triple(place.position + travel);
      return;
    }
    // Physics moves it, so that walls stop it and it falls.
    const transform::Pose above = transform::pose_of_parent(parent, all);
    const glm::vec3 velocity = above.rotation * (above.scale * travel) / ctx.dt();
    for (const int axis : {0, 2}) (*character)[0]["velocity"].at(axis).set_number(velocity[axis]);
  });
}

}  // namespace

void declare_root_motion(Schedule& schedule, const holm::Plugin& plugin) {
  // An untyped query lets one build serve games with and without physics.
  holm::SystemOptions options;
  if (plugin.find_type("physics.Character") != nullptr)
    options.queries.push_back(holm::Terms().write("physics.Character"));
  schedule.each_tick("move-roots", move_roots, options);
}
