#include "passes/light_clusters.hpp"

#include <algorithm>
#include <numeric>

void assign_light_clusters(Frame& frame, const View& view, Lighting& lighting) {
  constexpr std::size_t kMostUnclustered = 8;
  const glm::ivec3 grid(32, 18, 16);
  if (lighting.lights.size() <= kMostUnclustered) return;

  // The slices span just the depths that have light.
  const auto level_of = [](float depth) { return std::log2(std::clamp(depth, 0.5F, 1e9F)); };
  float first = level_of(INFINITY);
  float last = level_of(0);
  for (const LocalLight& light : lighting.lights) {
    const glm::vec4 sphere = light.sphere();
    first = std::min(first, level_of(view.depth_of(sphere) - sphere.w));
    last = std::max(last, level_of(view.depth_of(sphere) + sphere.w));
  }
  const float scale = grid.z / std::max(last - first, 0.1F);
  lighting.uniforms.cluster_slices = {scale, -first * scale, 0, 0};

  const auto each_cluster = [&](const LocalLight& light, auto visit) {
    const glm::vec4 sphere = light.sphere();
    const glm::vec4 box = view.screen_bounds(sphere);
    const auto cell_of = [&](glm::vec2 place, float depth) {
      const glm::vec3 cell(place * glm::vec2(grid), (level_of(depth) - first) * scale);
      return glm::clamp(glm::ivec3(cell), glm::ivec3(0), grid - 1);
    };
    const glm::ivec3 low = cell_of({box.x, box.y}, view.depth_of(sphere) - sphere.w);
    const glm::ivec3 high = cell_of({box.z, box.w}, view.depth_of(sphere) + sphere.w);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) visit((z * grid.y + y) * grid.x + x);
      }
    }
  };
  // Each cluster's entry is first where its lights end, and goes down as they are put in.
  std::vector<std::uint32_t> list(grid.x * grid.y * grid.z + 1);
  list[0] = list.size();
  for (const LocalLight& light : lighting.lights) each_cluster(light, [&](int at) { ++list[at]; });
  std::partial_sum(list.begin(), list.end(), list.begin());
  list.resize(list.back());
  for (std::uint32_t i = 0; i < lighting.lights.size(); ++i) {
    each_cluster(lighting.lights[i], [&](int at) { list[--list[at]] = i; });
  }
  lighting.features.is_clustered = true;
  lighting.maps.push_back(
      gpu::Descriptor::of(gpu::kClusters, frame.context.stage(std::as_bytes(std::span(list)))));
}
