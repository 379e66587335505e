// From clips and times to where each node is. The same tracks give the same bits on every machine.
#pragma once

#include <span>
#include <vector>

#include "libs/gltf/model.hpp"

namespace holm::gltf {

/// A clip at one moment. The tracks of a layer are mixed by their weights, and replace the layers
/// below by the sum of those, up to 1. Below all is the rest pose.
struct Track {
  int clip = kNone;  ///< One that the model lacks does nothing.
  float time = 0;    ///< Outside its keys, a channel has the nearest one's value.
  float weight = 1;
  int layer = 0;
  int mask = kNone;  ///< It moves only this node and its descendants.
};

/// Keeps its memory from one evaluate() to the next.
class Pose {
 public:
  /// `tracks` are in order of layer. The node `root` keeps the X and Z in the model that it has at
  /// rest, since root motion moves the entity instead.
  void evaluate(const Model& model, std::span<const Track> tracks, int root = kNone);

  std::vector<LocalTransform> locals;  ///< For each node.
  std::vector<glm::mat4> globals;      ///< For each node, into the model's space.
  std::vector<float> weights;          ///< As in Model::weights.
};

}  // namespace holm::gltf
