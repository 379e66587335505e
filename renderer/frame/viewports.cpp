#include "frame/viewports.hpp"

#include <algorithm>

VkRect2D area_of(const Camera& camera, VkExtent2D screen) {
  const auto edge = [](float fraction, std::uint32_t side) {
    return fraction > 0 ? static_cast<int>(std::lround(std::min(fraction, 1.0F) * side)) : 0;
  };
  const auto [left, top, width, height] = camera.viewport;
  const VkOffset2D corner{edge(left, screen.width), edge(top, screen.height)};
  return {corner,
          {static_cast<std::uint32_t>(std::max(edge(left + width, screen.width) - corner.x, 0)),
           static_cast<std::uint32_t>(std::max(edge(top + height, screen.height) - corner.y, 0))}};
}

std::map<std::string, VkExtent2D> targets_of(const Scene& scene) {
  constexpr std::uint32_t kLargest = 4096;
  std::map<std::string, VkExtent2D> sizes;
  for (const Interpolated<Camera>& camera : scene.cameras) {
    if (camera.string == 0) continue;
    const auto [width, height] = camera.component.target_size;
    sizes[scene.strings[camera.string]] = {std::clamp<std::uint32_t>(width, 1, kLargest),
                                           std::clamp<std::uint32_t>(height, 1, kLargest)};
  }
  return sizes;
}

VkExtent2D scaled(VkExtent2D size, float scale) {
  const auto side = [&](std::uint32_t full) {
    return static_cast<std::uint32_t>(std::ceil(full * scale));
  };
  return {side(size.width), side(size.height)};
}
