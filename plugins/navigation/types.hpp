// What the package shows to others, and keeps in the world. docs/navigation.md describes it.
//
// A process holds only caches of what is here, so a new one goes on exactly as the old one would.
#pragma once

#include <deps/physics.hpp>
#include <deps/transform.hpp>
#include <holm/holm.hpp>
#include <transform/pose.hpp>

using deps::physics::Body;
using deps::physics::Character;
using deps::physics::Collider;
using deps::transform::Transform;
using transform::Triple;

struct NavMesh {
  float radius = 0.4F;
  float height = 1.8F;
  float step_height = 0.35F;
  float steepest = 50;
  float cell_size = 0.2F;
  std::uint32_t mask = ~0U;
  holm::String model = {};  ///< It takes the place of the colliders.
};
HOLM_COMPONENT(NavMesh, radius, height, step_height, steepest, cell_size, mask, model);

struct NavGrid {
  float radius = 0.4F;
  float cell_size = 0;  ///< With 0, that of its entity's tile map, or else 1.
  std::int32_t columns = 0;
  std::int32_t rows = 0;
  std::uint32_t mask = ~0U;
};
HOLM_COMPONENT(NavGrid, radius, cell_size, columns, rows, mask);

/// What a NavMesh or a NavGrid has become.
struct Baked {
  std::uint64_t source = 0;    ///< The digest of all that it was made from.
  std::uint64_t checksum = 0;  ///< Of the data.
  std::uint64_t next_check = 0;
  bool is_grid = false;
  holm::List<std::uint8_t> data = {};  ///< Empty if there is nowhere to walk.
};
HOLM_COMPONENT(Baked, source, checksum, next_check, is_grid, data);

enum class AgentState : std::uint8_t { idle, walking, arrived, blocked };
HOLM_ENUM(AgentState, idle, walking, arrived, blocked);

struct Agent {
  float speed = 3;
  float acceleration = 20;
  float turn_speed = 720;
  float radius = 0.4F;
  bool avoids = true;
  holm::Entity area = {};
  AgentState state = AgentState::idle;
  Triple velocity = {};
};
HOLM_COMPONENT(Agent, speed, acceleration, turn_speed, radius, avoids, area, state, velocity);

struct Destination {
  Triple position = {};
  holm::Entity entity = {};  ///< It takes the place of the position.
  float distance = 0.1F;
};
HOLM_COMPONENT(Destination, position, entity, distance);

/// Whether an agent is getting anywhere.
struct Headway {
  Triple position = {};  ///< In ground space, when it was last judged.
  float seconds = 0;     ///< Since then.
  bool is_stuck = false;
};
HOLM_STRUCT(Headway, position, seconds, is_stuck);

/// The path that an agent follows.
struct Route {
  holm::List<Triple> points = {};
  std::uint32_t next = 0;
  bool complete = false;
  Triple goal = {};
  std::uint64_t checksum = 0;  ///< Of the Baked that it was found on.
  std::uint64_t tick = 0;      ///< When it was found.
  Headway headway = {};
};
HOLM_COMPONENT(Route, points, next, complete, goal, checksum, tick, headway);

struct Arrived {
  holm::Entity agent = {};
  bool reached = false;  ///< Otherwise it is as near as it can get.
};
HOLM_EVENT(Arrived, agent, reached);

struct PathRequest {
  Triple start = {};
  Triple end = {};
  holm::Entity area = {};
};
HOLM_MESSAGE(PathRequest, start, end, area);

struct Path {
  holm::List<Triple> points = {};
  float length = 0;
  bool complete = false;
};
HOLM_MESSAGE(Path, points, length, complete);

/// Physics has the same bound.
inline bool is_usable(const glm::vec3& vector) {
  return glm::all(glm::lessThanEqual(glm::abs(vector), glm::vec3(1e7F)));
}
