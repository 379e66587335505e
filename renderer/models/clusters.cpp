#include "models/clusters.hpp"

#include <algorithm>
#include <map>

#include "models/bounds.hpp"

namespace {

using Triangle = std::array<std::uint32_t, 3>;

void split(const Model& model, std::span<Triangle> triangles, std::size_t most,
           std::vector<Cluster>& clusters) {
  Bounds bounds;
  for (const Triangle& triangle : triangles) {
    for (const std::uint32_t corner : triangle) bounds.add(model.vertices[corner].position);
  }
  if (triangles.size() <= most) {
    clusters.push_back({bounds.sphere(), static_cast<std::uint32_t>(3 * triangles.size())});
    return;
  }
  const glm::vec3 size = bounds.high - bounds.low;
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const auto place_of = [&](const Triangle& each) {
    return model.vertices[each[0]].position[axis];
  };
  std::vector<float> places(triangles.size());
  std::ranges::transform(triangles, places.begin(), place_of);
  const std::size_t half = triangles.size() / 2;
  std::ranges::nth_element(places, places.begin() + half);
  // Each half keeps its order, which suits the vertex cache.
  std::ranges::stable_partition(
      triangles, [&](float place) { return place < places[half]; }, place_of);
  split(model, triangles.first(half), most, clusters);
  split(model, triangles.subspan(half), most, clusters);
}

}  // namespace

void add_clusters(Model& model) {
  constexpr std::size_t kFewestToSplit = 2048;
  constexpr std::size_t kSmallest = 256;
  constexpr std::size_t kMostClusters = 256;
  const auto is_large = [](const Part& part) {
    return part.levels[0].shaded.count / 3 >= kFewestToSplit;
  };
  if (std::ranges::none_of(model.parts, is_large)) return;
  std::map<std::uint32_t, std::vector<Cluster>> made;  // Levels may share their triangles.
  for (Part& part : model.parts) {
    for (Part::Level& level : part.levels) {
      for (IndexRange* range : {&level.shaded, &level.depth}) {
        const std::span triangles(reinterpret_cast<Triangle*>(&model.indices[range->first]),
                                  range->count / 3);
        if (triangles.empty()) continue;
        std::vector<Cluster>& clusters = made[range->first];
        if (clusters.empty()) {
          // The order of see-through triangles shows, so it stays.
          const std::size_t most = triangles.size() / (part.is_blended ? 1 : kMostClusters) + 1;
          split(model, triangles, std::max(most, kSmallest), clusters);
        }
        range->clusters = clusters;
      }
    }
  }
}
