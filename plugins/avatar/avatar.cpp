// All of it runs in ticks, so scripts and recordings steer it exactly; the renderer smooths the
// camera. docs/players.md describes the package.
#include <algorithm>
#include <deps/input.hpp>
#include <deps/physics.hpp>
#include <deps/player.hpp>
#include <deps/renderer.hpp>
#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <set>
#include <transform/hierarchy.hpp>
#include <transform/pose.hpp>
#if __has_include(<deps/audio.hpp>)
#include <deps/audio.hpp>
#define HAS_AUDIO
#endif

enum class View : std::uint8_t { third_person, first_person, top_down };
HOLM_ENUM(View, third_person, first_person, top_down);

struct Options {
  View view = View::third_person;
  holm::String figure = "avatar.figure";  ///< A prefab, which becomes a child of the player.
  float speed = 5;
  float sprint = 1.7F;
  float jump_speed = 7;
  float distance = 6;
  float pitch = -18;
  float sensitivity = 0.15F;  ///< Degrees for a pixel.
  float lowest = -100;        ///< A player who falls below it begins again.
};
HOLM_OPTIONS(Options, view, figure, speed, sprint, jump_speed, distance, pitch, sensitivity,
             lowest);

struct SpawnPoint {};
HOLM_COMPONENT(SpawnPoint);

struct Gait {
  float speed = 5;
  float sprint = 1.7F;
  float jump_speed = 7;
};
HOLM_COMPONENT(Gait, speed, sprint, jump_speed);

/// Where the player looks, in degrees.
struct Gaze {
  float yaw = 0;
  float pitch = 0;
  float distance = 6;
};
HOLM_COMPONENT(Gaze, yaw, pitch, distance);

/// On a player's camera.
struct Follower {
  holm::Entity player = {};
};
HOLM_COMPONENT(Follower, player);

namespace {

using deps::input::Control;
using deps::input::Input;
using deps::physics::Character;
using deps::player::Player;
using deps::transform::Transform;
template <class... Filters>
using Placeables = holm::Query<const Transform, holm::Optional<const holm::Parent>, Filters...>;
using SpawnPoints = Placeables<holm::With<SpawnPoint>, holm::Without<Player>>;
using Scenery = Placeables<holm::Without<Player>>;

Transform in_world(const Transform& own, const holm::Parent* parent, const auto& ancestors) {
  if (parent == nullptr) return own;
  const transform::Pose pose =
      transform::pose_of_parent(parent, ancestors) * transform::Pose::of(own);
  return pose.as<Transform>();
}

/// Players take the points in turn. Those who share one stand side by side.
Transform spawn_transform(const Player& player, SpawnPoints points, Scenery scenery) {
  std::vector<Transform> all;
  points.each([&](const Transform& point, const holm::Parent* parent) {
    all.push_back(in_world(point, parent, scenery));
  });
  if (all.empty()) all.emplace_back();
  const std::size_t nth = std::max(player.number, 1U) - 1;
  const Transform& point = all[nth % all.size()];
  const std::size_t earlier = nth / all.size();
  return {{point.position[0] + 1.2F * earlier, point.position[1], point.position[2]},
          {0, point.rotation[1], 0}};
}

/// A game may do without any of the default actions.
deps::input::Action action_of(const Input& input, std::string_view name) {
  const auto* found = input.actions.find(name);
  return found == nullptr ? deps::input::Action() : *found;
}

float level_of(const Input& input, Control control) {
  const auto* found = std::ranges::find(input.controls, control, &deps::input::Level::control);
  return found == input.controls.end() ? 0 : found->value;
}

void turn_gaze(const Options& options, const Input& input, float dt, Gaze& gaze) {
  constexpr float kStickDegrees = 180;
  if (options.view == View::top_down) return;
  const bool is_first_person = options.view == View::first_person;
  const float pointer =
      is_first_person || level_of(input, Control::mouse_right) > 0 ? options.sensitivity : 0;
  const auto turn = [&](const char* action, Control motion) {
    return action_of(input, action).value * kStickDegrees * dt + level_of(input, motion) * pointer;
  };
  gaze.yaw = std::remainder(gaze.yaw - turn("look_x", Control::mouse_dx), 360.0F);
  gaze.pitch = std::clamp(gaze.pitch + turn("look_y", Control::mouse_dy), -85.0F,
                          is_first_person ? 85.0F : 40.0F);
}

void move_character(const Options& options, const Input& input, const Gait& gait, const Gaze& gaze,
                    float dt, Character& character, Transform& transform) {
  constexpr float kTurnDegrees = 720;
  glm::vec3 direction(action_of(input, "move_x").value, 0, -action_of(input, "move_y").value);
  direction =
      transform::turn({0, gaze.yaw, 0}) * (direction / std::max(glm::length(direction), 1.0F));
  const glm::vec3 velocity =
      direction * gait.speed * (action_of(input, "sprint").held ? gait.sprint : 1);
  const bool jumps = character.ground && action_of(input, "jump").pressed > 0;
  character.velocity = {velocity.x, jumps ? gait.jump_speed : character.velocity[1], velocity.z};

  float& yaw = transform.rotation[1];
  if (options.view == View::first_person) {
    yaw = gaze.yaw;
  } else if (glm::length(direction) > 0) {
    const float wanted =
        std::remainder(glm::degrees(std::atan2(-direction.x, -direction.z)) - yaw, 360.0F);
    yaw = std::remainder(yaw + std::clamp(wanted, -kTurnDegrees * dt, kTurnDegrees * dt), 360.0F);
  }
}

void add_camera(holm::Commands& commands, holm::Entity entity, const Player& player) {
  // A camera of the game's own comes first.
  [[maybe_unused]] const holm::Entity camera =
      commands.spawn(Transform{}, deps::renderer::Camera{.priority = -1, .player = player.number},
                     Follower{entity});
#ifdef HAS_AUDIO
  commands.add(camera, deps::audio::Listener{});
#endif
}

}  // namespace

HOLM_PLUGIN(plugin) {
  const auto options = plugin.options<Options>();

  plugin.start({.attributes = {{"local"}}},
               [options](holm::Resource<deps::renderer::Window> window) {
                 window->capture_mouse |= options.view == View::first_person;
               });

  // What a scene or an earlier visit has given the player stays.
  plugin.on<deps::player::Joined>(
      "equip", {.stage = "input", .after = {"player.roster"}},
      [options](const deps::player::Joined& joined, SpawnPoints points, Scenery scenery,
                holm::Query<holm::With<Transform>> placed,
                holm::Query<holm::With<Character>> bodies, holm::Query<holm::With<Gait>> gaits,
                holm::Query<holm::With<Gaze>> gazes, holm::Commands& commands) {
        const holm::Entity entity = joined.entity;
        const Player player{joined.number};
        const Transform start = spawn_transform(player, points, scenery);
        add_camera(commands, entity, player);
        if (gazes.contains(entity)) return;
        commands.add(entity, Gaze{start.rotation[1], options.pitch, options.distance});
        if (!placed.contains(entity)) commands.add(entity, start);
        if (!bodies.contains(entity)) commands.add(entity, Character{});
        if (!gaits.contains(entity))
          commands.add(entity, Gait{options.speed, options.sprint, options.jump_speed});
        if (!options.figure.empty())
          commands.set_parent(commands.spawn_scene(options.figure).root(), entity);
      });

  // A player with core.Keep has lost only the camera.
  plugin.on<holm::SceneOutcome>(
      "arrive", {.stage = "input", .before = {"walk"}, .after = {"equip"}},
      [](const holm::SceneOutcome& outcome, SpawnPoints points, Scenery scenery,
         holm::Query<const Follower> cameras, holm::Commands& commands,
         holm::Query<const Player, Transform, Gaze, Character, holm::Without<holm::Parent>>
             players) {
        std::set<holm::Entity> followed;
        cameras.each([&](const Follower& follower) { followed.insert(follower.player); });
        players.each([&](holm::Entity entity, const Player& player, Transform& transform,
                         Gaze& gaze, Character& character) {
          if (!outcome.changed || followed.contains(entity)) return;
          add_camera(commands, entity, player);
          if (points.empty()) return;
          const Transform start = spawn_transform(player, points, scenery);
          transform.position = start.position;
          transform.rotation[1] = gaze.yaw = start.rotation[1];
          character.velocity = {};
        });
      });

  plugin.system(
      "walk", {.stage = "input", .after = {"input.tick", "equip"}},
      [options](holm::Context& ctx, SpawnPoints points, Scenery scenery,
                holm::Query<const Player, const Input, const Gait, Gaze, Character, Transform,
                            holm::Optional<const holm::Parent>>
                    players) {
        players.each([&](const Player& player, const Input& input, const Gait& gait, Gaze& gaze,
                         Character& character, Transform& transform, const holm::Parent* parent) {
          turn_gaze(options, input, ctx.dt(), gaze);
          move_character(options, input, gait, gaze, ctx.dt(), character, transform);
          if (in_world(transform, parent, scenery).position[1] >= options.lowest) return;
          const glm::vec3 start = transform::vec(spawn_transform(player, points, scenery).position);
          transform.position =
              transform::triple(transform::pose_of_parent(parent, scenery).localise(start));
          character.velocity = {};
        });
      });

  plugin.system(
      "follow", {.stage = "placement", .before = {"transform.place"}},
      [options](holm::Query<const Follower, Transform> cameras,
                holm::Query<const Transform, const Character, const Gaze,
                            holm::Optional<const holm::Parent>, holm::Without<Follower>>
                    players,
                Placeables<holm::Without<Follower>> ancestors,
                holm::Ask<deps::physics::cast> cast) {
        cameras.each([&](const Follower& follower, Transform& camera) {
          const auto player = players.get(follower.player);
          if (!player) return;
          const auto [own, character, gaze, parent] = *player;
          camera.rotation = {gaze.pitch, gaze.yaw, 0};
          const glm::vec3 eye_position = transform::vec(in_world(own, parent, ancestors).position) +
                                         glm::vec3(0, character.height * 0.9F, 0);
          const glm::vec3 back = -transform::Pose::of(camera).forward();
          float distance = options.view == View::first_person ? 0 : gaze.distance;
          if (options.view == View::third_person) {
            const auto hit = cast({transform::triple(eye_position), transform::triple(back),
                                   distance, 0.25F, character.mask, follower.player});
            if (hit && hit->entity) distance = hit->distance;
          }
          camera.position = transform::triple(eye_position + back * distance);
        });
      });

#ifdef HAS_AUDIO
  // A client is sent every player's camera, and hears through its own.
  using deps::player::JoinedAs;
  plugin.system(
      "listen",
      {.tick = holm::Every(0.25),
       .stage = "input",
       .when = {holm::IsNot(&JoinedAs::number, 0)},
       .attributes = {{"local"}}},
      [](holm::Resource<const JoinedAs> joined_as, holm::Commands& commands,
         holm::Query<const deps::renderer::Camera, holm::Without<deps::audio::Listener>>
             without_listener) {
        without_listener.each([&](holm::Entity entity, const deps::renderer::Camera& camera) {
          if (camera.player == joined_as->number) commands.add(entity, deps::audio::Listener{});
        });
      });
#endif

  // It comes before `equip`, since a player may leave and join within a tick.
  plugin.on<deps::player::Left>(
      "unequip", {.stage = "input", .before = {"equip"}, .after = {"player.roster"}},
      [](const deps::player::Left& left, holm::Query<const Follower> cameras,
         holm::Query<Character> bodies, holm::Commands& commands) {
        cameras.each([&](holm::Entity camera, const Follower& follower) {
          if (follower.player == left.entity) commands.despawn(camera);
        });
        if (Character* body = bodies.get(left.entity)) body->velocity = {0, body->velocity[1], 0};
      });
}
