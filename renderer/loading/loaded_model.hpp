// A model's buffers and textures on the device.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gpu/command_context.hpp"
#include "loading/model.hpp"

struct LoadedModel {
  LoadedModel(gpu::CommandContext& context, const Model& model);

  gpu::Buffer vertices;
  gpu::Buffer indices;
  glm::vec4 sphere;  ///< The centre and radius of its bounds.
  std::vector<Part> parts;
  std::map<std::pair<int, bool>, std::unique_ptr<gpu::Image>> images;

  /// Null if the part has no such map.
  [[nodiscard]] const gpu::Image* image(const Part& part, int role) const;
};
