#include "agents.hpp"

#include <algorithm>
#include <map>

#include "avoidance.hpp"
#include "following.hpp"
#include "report.hpp"

namespace {

using holm::Optional;
using Agents =
    holm::Query<Agent, Transform, Optional<const holm::Parent>, Optional<const Destination>,
                Optional<Route>, Optional<Character>, Optional<Body>>;
// Writing only the agents' Transforms spares the kernel a copy of all the others.
using Others = holm::Query<const Transform, Optional<const holm::Parent>, holm::Without<Agent>>;

/// An agent's components. The last two may be null.
struct Parts {
  const Area* area;
  transform::Pose parent;
  Agent* agent;
  Transform* place;
  Character* character;
  Body* body;
  bool was_moving;
};

float usable(float amount) { return amount > 0 ? std::min(amount, 1e6F) : 0; }

glm::vec3 no_longer_than(glm::vec3 vector, float length) {
  const float now = glm::length(vector);
  return now > length ? vector * (length / now) : vector;
}

struct Hierarchy {
  Agents agents;
  Others others;

  /// Nothing if it has no Transform.
  [[nodiscard]] std::optional<transform::Pose> pose_of(holm::Entity entity) const {
    std::vector<transform::Pose> chain;
    const auto climb = [&](const Transform& own, const holm::Parent* parent) {
      chain.push_back(transform::Pose::of(own));
      entity = parent != nullptr ? parent->entity : holm::Entity();
    };
    while (entity) {
      if (const auto other = others.get(entity)) {
        climb(std::get<0>(*other), std::get<1>(*other));
      } else if (const auto agent = agents.get(entity)) {
        climb(std::get<1>(*agent), std::get<2>(*agent));
      } else {
        break;
      }
    }
    if (chain.empty()) return std::nullopt;
    transform::Pose pose;
    for (; !chain.empty(); chain.pop_back()) pose = pose * chain.back();
    return pose;
  }

  [[nodiscard]] std::optional<glm::vec3> goal_of(const Destination* destination) const {
    if (destination == nullptr) return std::nullopt;
    glm::vec3 goal = transform::vec(destination->position);
    if (destination->entity) {
      const std::optional<transform::Pose> pose = pose_of(destination->entity);
      if (!pose) return std::nullopt;
      goal = pose->position;
    }
    return is_usable(goal) ? std::optional(goal) : std::nullopt;
  }
};

void turn(const Parts& parts, glm::vec3 velocity, float dt) {
  const glm::vec3 way = glm::conjugate(parts.parent.rotation) * velocity;
  const float most = usable(parts.agent->turn_speed) * dt;
  if (glm::length(way) < 0.05F || most == 0) return;
  float& yaw = parts.place->rotation[1];
  const float missing = std::remainder(glm::degrees(std::atan2(-way.x, -way.z)) - yaw, 360.0F);
  yaw = std::remainder(yaw + std::clamp(missing, -most, most), 360.0F);
}

void move_agent(const Parts& parts, const Walker& walker, float dt) {
  const Area& area = *parts.area;
  const bool is_walking = parts.agent->state == AgentState::walking;
  const glm::vec3 change = walker.chosen - walker.velocity;
  const glm::vec3 velocity =
      is_walking ? walker.velocity + no_longer_than(change, usable(parts.agent->acceleration) * dt)
                 : glm::vec3(0);
  const glm::vec3 push = no_longer_than(walker.push, walker.speed * dt);
  parts.agent->velocity = transform::triple(area.to_world(velocity));
  const bool is_physical = parts.character != nullptr || parts.body != nullptr;
  // While it stands, the game may move it in any way.
  const bool is_moving = is_walking || (!is_physical && push != glm::vec3(0));
  if (!is_moving && !parts.was_moving) return;

  const glm::vec3 end = is_moving
                            ? area.slide(walker.position, walker.position + velocity * dt + push)
                            : walker.position;
  if (is_physical) {
    Triple& own = parts.character != nullptr ? parts.character->velocity : parts.body->velocity;
    const glm::vec3 along = no_longer_than(flat(end - walker.position) / dt, walker.speed);
    const float upwards = area.from_world(transform::vec(own)).y;
    own = transform::triple(area.to_world({along.x, upwards, along.z}));
  } else if (is_moving) {
    parts.place->position = transform::triple(parts.parent.localise(area.to_world(end)));
  }
  if (!area.is_grid()) turn(parts, velocity, dt);
}

void halt(Agent& agent, Character* character, Body* body) {
  const Triple velocity = std::exchange(agent.velocity, {});
  agent.state = AgentState::idle;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (velocity[axis] == 0) continue;
    if (character != nullptr) character->velocity[axis] = 0;
    if (body != nullptr) body->velocity[axis] = 0;
  }
}

void walk(holm::Context& ctx, Agents agents, Others others, holm::Query<const Baked> baked,
          holm::Writer<Arrived> arrivals, holm::Commands& commands) {
  const Hierarchy hierarchy{agents, others};
  std::map<holm::Entity, FoundArea> areas;
  std::vector<Parts> all;
  std::vector<Walker> walkers;
  agents.each([&](holm::Entity entity, Agent& agent, Transform& place, const holm::Parent* parent,
                  const Destination* destination, Route* route, Character* character, Body* body) {
    if (!areas.contains(agent.area)) areas[agent.area] = find_area(agent.area, baked);
    const FoundArea& found = areas[agent.area];
    if (!found.area) {
      if (destination != nullptr && !(agent.area ? baked.contains(agent.area) : !baked.empty())) {
        report("an Agent has nowhere to walk; give an entity, its `area`, a NavMesh or a NavGrid");
      }
      return halt(agent, character, body);
    }
    const Area& area = *found.area;
    const transform::Pose frame =
        hierarchy.pose_of(parent != nullptr ? parent->entity : holm::Entity())
            .value_or(transform::Pose());
    // Seen from the side, a character stands above its position.
    const glm::vec3 middle(0, area.is_grid() && character != nullptr ? character->height / 2 : 0,
                           0);
    const glm::vec3 position = (frame * transform::Pose::of(place)).position + middle;
    if (!is_usable(position)) return;

    const glm::vec3 velocity = transform::vec(agent.velocity);
    Walker walker{
        .position = area.from_world(position),
        .velocity = is_usable(velocity) ? flat(area.from_world(velocity)) : glm::vec3(0),
        .radius = usable(agent.radius),
        .speed = usable(agent.speed),
        .avoids = agent.avoids,
        .can_be_pushed = agent.avoids && agent.speed > 0 && character == nullptr && body == nullptr,
        .is_on_grid = area.is_grid()};
    const AgentState before = std::exchange(agent.state, AgentState::idle);
    if (const std::optional<glm::vec3> goal = hierarchy.goal_of(destination)) {
      Route first;
      Route& current = route != nullptr ? *route : first;
      const Triple former_goal = current.goal;
      const Journey journey{walker.position, area.from_world(*goal), usable(destination->distance),
                            walker.speed, usable(agent.acceleration)};
      const Progress progress = follow(found, journey, before, current, ctx);
      if (route == nullptr) commands.add(entity, first);
      agent.state = progress.state;
      walker.wanted = progress.velocity;
      walker.squeezes = agent.state == AgentState::walking && current.headway.is_stuck &&
                        character == nullptr && body == nullptr;
      // A new position is a new errand, also if the agent is there already.
      const bool is_new = !destination->entity && current.goal != former_goal;
      if (agent.state != AgentState::walking && (agent.state != before || is_new)) {
        arrivals.send({entity, agent.state == AgentState::arrived});
      }
    } else if (route != nullptr) {
      commands.remove<Route>(entity);
    }
    all.push_back({&area, frame, &agent, &place, character, body, before == AgentState::walking});
    walkers.push_back(walker);
  });

  avoid_each_other(walkers);
  for (std::size_t i = 0; i < all.size(); ++i) {
    move_agent(all[i], walkers[i], static_cast<float>(ctx.dt()));
  }
}

}  // namespace

void declare_agents(holm::Plugin& plugin) {
  plugin.system("walk", {.stage = "movement", .after = {"bake"}}, walk);
}
