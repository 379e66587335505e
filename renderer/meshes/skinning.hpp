// A pose on the device is a run of vec4: three rows for each joint, and then one for each of the
// file's morph weights.
#pragma once

#include <span>

#include "libs/gltf/pose.hpp"
#include "meshes/model.hpp"
#include "scene/mesh_block.hpp"

inline glm::mat4 matrix_of(const Joint& joint, const holm::gltf::Pose& pose) {
  return joint.node < 0 ? glm::mat4(1) : pose.globals[joint.node] * joint.inverse_bind;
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
