// A model's buffers on the device.
#pragma once

#include <memory>
#include <vector>

#include "gpu/command_context.hpp"
#include "libs/gltf/model.hpp"
#include "models/model.hpp"

struct LoadedModel {
  LoadedModel(gpu::CommandContext& context, const Model& model);

  /// The vertices come first, and the rest at the offsets below.
  gpu::Buffer buffer;
  VkDeviceSize indices_offset = 0;
  VkDeviceSize bindings_offset = 0;
  VkDescriptorBufferInfo morph_offsets{};

  glm::vec4 sphere;
  std::vector<float> level_errors;
  std::vector<Part> parts;
  /// For each part and role; null where it has no such map.
  std::vector<std::array<const gpu::Image*, Part::kRoles>> maps;

  /// If it can be posed.
  std::vector<Joint> joints;
  const holm::gltf::Model* file = nullptr;

  /// In vec4.
  [[nodiscard]] std::size_t pose_size() const {
    return joints.empty() ? 0 : 3 * joints.size() + file->weights.size();
  }
};
