#include "quads/opacity.hpp"

#include <algorithm>

Opacity::Opacity(const Picture& picture) : size_(picture.width, picture.height) {
  const auto is_clear = [](glm::u8vec4 pixel) { return pixel.a < 255; };
  if (std::ranges::none_of(picture.pixels, is_clear)) return;
  is_clear_.reserve(picture.pixels.size());
  for (const glm::u8vec4 pixel : picture.pixels) is_clear_.push_back(is_clear(pixel));
}

bool Opacity::covers(glm::ivec4 region) const {
  if (is_whole()) return true;
  if (region.x < 0 || region.y < 0 || region.z > size_.x || region.w > size_.y) return false;
  const auto [known, is_new] = known_.try_emplace({region.x, region.y, region.z, region.w}, true);
  for (int y = region.y; is_new && known->second && y < region.w; ++y) {
    const auto row = is_clear_.begin() + std::ptrdiff_t{y} * size_.x;
    known->second = std::find(row + region.x, row + region.z, true) == row + region.z;
  }
  return known->second;
}
