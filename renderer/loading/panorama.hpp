// A sky from an equirectangular image, whose middle is towards -Z, and the light that it gives.
#pragma once

#include <array>
#include <filesystem>
#include <memory>

#include "gpu/command_context.hpp"
#include "loading/picture.hpp"

/// Linear light, in the host's memory.
struct Radiance {
  int width = 0;
  int height = 0;
  std::vector<glm::vec3> pixels;

  [[nodiscard]] Radiance halved() const;
  [[nodiscard]] glm::vec3 toward(glm::vec3 direction) const;
};

/// A .hdr has no `picture`. Any other has both, with less detail in `radiance`.
struct PanoramaFile {
  Picture picture;
  Radiance radiance;

  /// Throws std::runtime_error.
  static PanoramaFile read(const std::filesystem::path& path);
  static PanoramaFile of(Picture picture);
};

struct Panorama {
  Panorama(gpu::CommandContext& context, PanoramaFile file, int halvings);

  std::unique_ptr<gpu::Image> sky;
  bool is_exact;  ///< It is a picture, and not light to be tone mapped.
  /// A cube whose levels are for a roughness from 0 to 1.
  std::unique_ptr<gpu::Image> reflections;
  /// As shaders/shading.glsl sums them.
  std::array<glm::vec4, 9> irradiance{};
};
