// docs/navigation.md describes the package.
#include "agents.hpp"
#include "area.hpp"
#include "baking.hpp"

namespace {

Path find_path(const PathRequest& request, holm::Context& ctx, holm::Query<const Baked> areas) {
  const glm::vec3 start = transform::vec(request.start);
  const glm::vec3 end = transform::vec(request.end);
  if (!is_usable(start) || !is_usable(end)) {
    ctx.refuse("the start and the end must be finite, and within ten million");
  }
  const std::shared_ptr<const Area> area = find_area(request.area, areas).area;
  if (!area) return {};
  const Corners corners = area->path(area->from_world(start), area->from_world(end));
  std::vector<Triple> points;
  float length = 0;
  for (std::size_t i = 0; i < corners.points.size(); ++i) {
    points.push_back(transform::triple(area->to_world(corners.points[i])));
    if (i > 0) length += glm::distance(corners.points[i - 1], corners.points[i]);
  }
  return {points, length, corners.is_complete};
}

}  // namespace

HOLM_PLUGIN(plugin) {
  declare_baking(plugin);
  declare_agents(plugin);
  plugin.system("path", {.tick = holm::Manual()}, find_path);
}
