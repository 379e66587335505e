// The steps of read(), in their order. Each fills its own lists of the model.
#pragma once

#include <string>
#include <vector>

#include "libs/gltf/document.hpp"
#include "libs/gltf/model.hpp"

namespace holm::gltf {

/// The nodes, with their skins, cameras, lights and morph weights, and the meshes without their
/// primitives. Gives the place in Model::nodes of each node of the file, or kNone.
std::vector<int> read_nodes(Document& document, Model& model);
void read_inverse_binds(Document& document, Model& model);
void read_materials(Document& document, bool with_bytes, Model& model);
void read_clips(Document& document, const std::vector<int>& places, Model& model);
/// Of the meshes that a node shows.
void read_primitives(Document& document, Model& model);

/// Or else it has points, lines or no positions.
bool has_triangles(const Property& primitive);

/// An empty name becomes `word` and its place, such as "node3". A second "Door" becomes "Door.001".
void make_unique(std::vector<std::string>& names, const std::string& word);

}  // namespace holm::gltf
