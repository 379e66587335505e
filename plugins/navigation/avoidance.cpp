#include "avoidance.hpp"

#include <recastnavigation/DetourObstacleAvoidance.h>

#include <algorithm>
#include <map>
#include <vector>

#include "area.hpp"

namespace {

constexpr std::size_t kMaxNeighbours = 6;
constexpr dtObstacleAvoidanceParams kWeights{.velBias = 0.4F,
                                             .weightDesVel = 2,
                                             .weightCurVel = 0.75F,
                                             .weightSide = 0.75F,
                                             .weightToi = 2.5F,
                                             .horizTime = 2.5F,
                                             .gridSize = 33,
                                             .adaptiveDivs = 7,
                                             .adaptiveRings = 2,
                                             .adaptiveDepth = 3};

float sight_of(const Walker& walker) { return 8 * walker.radius; }

/// Finds the nearest walkers through buckets as wide as the longest sight.
class Neighbourhood {
 public:
  explicit Neighbourhood(std::span<const Walker> walkers) : walkers_(walkers) {
    for (const Walker& walker : walkers) side_ = std::max(side_, sight_of(walker));
    for (std::size_t i = 0; i < walkers.size(); ++i) buckets_[bucket_of(walkers[i])].push_back(i);
  }

  [[nodiscard]] std::vector<std::pair<float, std::size_t>> around(const Walker& walker) const {
    // It bounds the work if thousands stand on one spot.
    constexpr std::size_t kMaxInBucket = 64;
    std::vector<std::pair<float, std::size_t>> found;
    const auto [x, z] = bucket_of(walker);
    for (int i = 0; i < 9; ++i) {
      const auto bucket = buckets_.find({x + i % 3 - 1, z + i / 3 - 1});
      if (bucket == buckets_.end()) continue;
      const std::span members(bucket->second);
      for (const std::size_t index : members.first(std::min(members.size(), kMaxInBucket))) {
        const Walker& other = walkers_[index];
        const glm::vec3 offset = other.position - walker.position;
        const float gap = glm::length(flat(offset)) - other.radius;
        const bool is_on_its_floor =
            walker.is_on_grid || std::abs(offset.y) < 2 * (walker.radius + other.radius);
        if (&other != &walker && other.is_on_grid == walker.is_on_grid && is_on_its_floor &&
            gap < sight_of(walker)) {
          found.emplace_back(gap, index);
        }
      }
    }
    std::ranges::sort(found);
    found.resize(std::min(found.size(), kMaxNeighbours));
    return found;
  }

 private:
  [[nodiscard]] std::pair<int, int> bucket_of(const Walker& walker) const {
    const glm::ivec3 cell = glm::floor(walker.position / side_);
    return {cell.x, cell.z};
  }

  std::span<const Walker> walkers_;
  float side_ = 0.1F;
  std::map<std::pair<int, int>, std::vector<std::size_t>> buckets_;
};

glm::vec3 push_from(const Walker& other, const Walker& walker) {
  const glm::vec3 away = flat(walker.position - other.position);
  const float distance = glm::length(away);
  const float overlap = std::max(walker.radius + other.radius - distance, 0.0F);
  const glm::vec3 direction = distance > 1e-4F
                                  ? away / distance
                                  : glm::vec3(0.6F, 0, 0.8F) * (&walker < &other ? 1.0F : -1.0F);
  return direction * overlap / 2.0F;
}

}  // namespace

void avoid_each_other(std::span<Walker> walkers) {
  const Neighbourhood neighbourhood(walkers);
  dtObstacleAvoidanceQuery query;
  query.init(kMaxNeighbours, 1);
  for (Walker& walker : walkers) {
    walker.chosen = walker.wanted;
    if (!walker.avoids || walker.squeezes) continue;
    query.reset();
    for (const auto& [gap, index] : neighbourhood.around(walker)) {
      const Walker& other = walkers[index];
      if (other.squeezes) continue;
      walker.push += push_from(other, walker);
      // One who stands is pushed aside, since it could otherwise block a door or a goal for ever.
      const bool gives_way = other.can_be_pushed && other.wanted == glm::vec3(0);
      if (gives_way) continue;
      // Detour divides by the distance between the two.
      if (glm::length(flat(other.position - walker.position)) < 1e-4F) continue;
      query.addCircle(&other.position.x, other.radius, &other.velocity.x, &other.wanted.x);
    }
    const float pace = glm::length(walker.wanted);
    if (query.getObstacleCircleCount() == 0 || pace < 1e-3F) continue;
    query.sampleVelocityAdaptive(&walker.position.x, walker.radius, pace, &walker.velocity.x,
                                 &walker.wanted.x, &walker.chosen.x, &kWeights);
  }
}
