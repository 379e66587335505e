// Pixels in the host's memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/gtc/type_precision.hpp>
#include <span>
#include <vector>

float srgb_to_linear(float srgb);
inline glm::vec3 linear_color(std::span<const float> srgb) {
  return {srgb_to_linear(srgb[0]), srgb_to_linear(srgb[1]), srgb_to_linear(srgb[2])};
}

struct Picture {
  static constexpr int kMaxSide = 16384;

  int width = 0;
  int height = 0;
  std::vector<glm::u8vec4> pixels;  ///< By rows, from the top.

  /// From PNG, JPEG, BMP, TGA or GIF. These two throw std::runtime_error.
  static Picture decode(std::span<const unsigned char> bytes);
  static Picture read(const std::filesystem::path& path);
  static Picture plain(glm::u8vec4 color);
  /// What stands for one that is missing or broken.
  static Picture placeholder();

  /// Throws std::runtime_error if write() is sure to fail, or would replace what is no file.
  static void require_writable(const std::filesystem::path& path);
  /// As a PNG, which appears whole or not at all. Throws std::runtime_error.
  void write(const std::filesystem::path& path) const;

  /// Beyond an edge, it gives the edge's.
  [[nodiscard]] glm::u8vec4 at(int x, int y) const;
  [[nodiscard]] Picture downsampled(bool is_srgb) const;
  void premultiply();

  enum class Alpha : std::uint8_t { kOpaque, kCutOut, kTranslucent };
  /// It is cut out if it is clear or solid but for a few pixels at the edges.
  [[nodiscard]] Alpha alpha() const;
};
