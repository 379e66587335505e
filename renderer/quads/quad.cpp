#include "quads/quad.hpp"

#include <algorithm>

QuadSource::QuadSource(const AtlasCell& cell, glm::vec4 region, bool pixelated)
    : view(cell.view), page_size(cell.page_size), last_level(0), is_pixelated(pixelated) {
  const glm::vec2 first(region.x, region.y);
  const glm::vec2 last(region.z, region.w);
  const glm::ivec2 least = glm::clamp(glm::min(first, last) + 0.5F, glm::vec2(0), cell.size - 1.0F);
  const glm::ivec2 most = glm::clamp(glm::max(first, last) + 0.5F, glm::vec2(least + 1), cell.size);
  bounds = glm::vec4(cell.corner, cell.corner) + glm::vec4(least, most);
  texels = region - glm::vec4(least, least);
  for (int level = 1; level < cell.levels; ++level) {
    const glm::ivec2 whole = (most >> level) - ((least + (1 << level) - 1) >> level);
    if (std::min(whole.x, whole.y) > 0) last_level = static_cast<float>(level);
  }
}

std::optional<QuadPlane::Box> QuadPlane::visible_part(const Box& box) const {
  static constexpr std::array<glm::dvec4, 6> kSides{
      {{1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}, {0, 0, 1, 0}, {0, 0, -1, 1}}};
  std::vector<glm::dvec2> polygon{
      box.least, {box.most.x, box.least.y}, box.most, {box.least.x, box.most.y}};
  for (const glm::dvec4& side : kSides) {
    std::vector<glm::dvec2> clipped;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const glm::dvec2 next = polygon[(i + 1) % polygon.size()];
      const double here = glm::dot(side, at(polygon[i]));
      const double there = glm::dot(side, at(next));
      if (!std::isfinite(here + there)) return std::nullopt;
      if (here >= 0) clipped.push_back(polygon[i]);
      if ((here >= 0) != (there >= 0))
        clipped.push_back(glm::mix(polygon[i], next, here / (here - there)));
    }
    polygon = std::move(clipped);
  }
  if (polygon.empty()) return std::nullopt;
  Box seen{polygon[0], polygon[0]};
  for (const glm::dvec2 point : polygon)
    seen = {glm::min(seen.least, point), glm::max(seen.most, point)};
  return seen;
}
