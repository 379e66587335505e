#include "following.hpp"

namespace {

glm::vec3 point_of(const Area& area, const Route& route, std::size_t index) {
  return area.from_world(transform::vec(route.points.view()[index]));
}

void plan(const FoundArea& found, const Journey& journey, Route& route, std::uint64_t tick) {
  const Corners corners = found.area->path(journey.position, journey.goal);
  std::vector<Triple> points;
  points.reserve(corners.points.size());
  for (const glm::vec3& point : corners.points) {
    points.push_back(transform::triple(found.area->to_world(point)));
  }
  route = {.points = points,
           .next = points.size() > 1 ? 1U : 0U,
           .complete = corners.is_complete,
           .goal = transform::triple(found.area->to_world(journey.goal)),
           .checksum = found.checksum,
           .tick = tick,
           .headway = route.headway};
}

void judge(Headway& headway, const Journey& journey, float dt) {
  constexpr float kPatience = 1.5F;
  constexpr float kLeastShareOfSpeed = 0.25F;
  headway.seconds += dt;
  // One that is stuck squeezes past for a shorter time.
  if (headway.seconds < (headway.is_stuck ? kPatience / 2 : kPatience)) return;
  const float gone = glm::distance(transform::vec(headway.position), journey.position);
  headway = {.position = transform::triple(journey.position),
             .is_stuck = gone < kLeastShareOfSpeed * journey.speed * headway.seconds};
}

bool is_stale(const FoundArea& found, const Journey& journey, AgentState state, const Route& route,
              float age) {
  constexpr float kSecondsBetweenChecks = 0.25F;
  const Area& area = *found.area;
  if (state == AgentState::idle || route.checksum != found.checksum) return true;
  const float moved = glm::distance(area.from_world(transform::vec(route.goal)), journey.goal);
  const bool is_old = age >= kSecondsBetweenChecks;
  if (route.next >= route.points.size()) return is_old;
  if (state != AgentState::walking) {
    // Others may push it a little, but it comes back if it is carried off.
    const glm::vec3 end = point_of(area, route, route.points.size() - 1);
    return moved > 0.05F || glm::length(flat(end - journey.position)) > journey.distance + 3;
  }
  // The further off the goal is, the less it matters that it has moved.
  if (moved > (is_old ? 0.01F : 0.2F * glm::distance(journey.position, journey.goal))) return true;
  return is_old && !area.is_clear(journey.position, point_of(area, route, route.next));
}

}  // namespace

Progress follow(const FoundArea& found, const Journey& journey, AgentState state, Route& route,
                const holm::Context& ctx) {
  const Area& area = *found.area;
  const auto dt = static_cast<float>(ctx.dt());
  if (is_stale(found, journey, state, route, static_cast<float>(ctx.tick() - route.tick) * dt)) {
    plan(found, journey, route, ctx.tick());
  } else if (state != AgentState::walking) {
    return {state};
  }
  if (route.points.empty()) return {AgentState::blocked};

  const auto way_to = [&](std::size_t index) {
    return flat(point_of(area, route, index) - journey.position);
  };
  while (route.next + 1 < route.points.size() &&
         (glm::length(way_to(route.next)) < std::max(journey.speed * dt, 0.01F) ||
          area.is_clear(journey.position, point_of(area, route, route.next + 1)))) {
    ++route.next;
  }
  const glm::vec3 way = way_to(route.next);
  float left = glm::length(way);
  for (std::size_t i = route.next + 1; i < route.points.size(); ++i) {
    left += glm::length(way_to(i) - way_to(i - 1));
  }
  left -= route.complete ? journey.distance : std::min(journey.distance, 0.1F);
  if (left <= 0.01F) return {route.complete ? AgentState::arrived : AgentState::blocked};

  if (state != AgentState::walking) route.headway = {transform::triple(journey.position)};
  judge(route.headway, journey, dt);
  const float braking = std::sqrt(journey.acceleration * left);
  return {AgentState::walking, glm::normalize(way) * std::min({journey.speed, braking, left / dt})};
}
