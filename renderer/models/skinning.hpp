// A pose on the device is a run of vec4: three rows for each joint, and then one for each of the
// file's morph weights.
#pragma once

#include <bit>
#include <span>

#include "libs/gltf/pose.hpp"
#include "models/model.hpp"
#include "scene/mesh_block.hpp"

inline glm::mat4 matrix_of(const Joint& joint, const holm::gltf::Pose& pose) {
  if (joint.node < 0) return glm::mat4{1};
  // In vector registers, since GLM's product would take most of the time of a crowd's poses.
  using Column = float __attribute__((vector_size(16)));
  const auto term = [&left = pose.globals[joint.node]](int column, float factor) {
    return std::bit_cast<Column>(left[column]) * factor;
  };
  glm::mat4 product;
  for (int n = 0; n < 4; ++n) {
    const glm::vec4& right = joint.inverse_bind[n];
    product[n] = std::bit_cast<glm::vec4>(term(0, right.x) + term(1, right.y) + term(2, right.z) +
                                          term(3, right.w));
  }
  return product;
}

/// What shaders/skinning.glsl gives.
std::vector<Vertex> posed_vertices(const Model& model, const holm::gltf::Pose& pose);

/// It holds the model at rest and in each of the file's clips, with morph weights up to 1.
glm::vec4 sphere_of_all_poses(const Model& model, const holm::gltf::Model& file);

/// Sets `pose` to what a row of a block has, `lag` ticks before the end of the last.
void evaluate_row(const holm::gltf::Model& file, const MeshBlock& block, std::size_t row, float lag,
                  holm::gltf::Pose& pose);

/// `slots` has room for the joints and the pose's weights.
void write_pose(std::span<const Joint> joints, const holm::gltf::Pose& pose, glm::vec4* slots);
