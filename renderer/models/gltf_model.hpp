// From the meshes of a glTF file to one Model, with a part for each material.
#pragma once

#include "libs/gltf/model.hpp"
#include "models/model.hpp"

/// Of all nodes where the file puts them, or else of `only_node` in its own space. One that is not
/// `posable` is at rest. Throws std::runtime_error if it is too large.
Model make_gltf_model(const holm::gltf::Model& file, int only_node, bool posable);
