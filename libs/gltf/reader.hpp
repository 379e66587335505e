#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libs/gltf/model.hpp"

namespace holm::gltf {

/// How much to decode. Each has the nodes, cameras and lights.
enum class Detail : std::uint8_t {
  kHierarchy,  ///< Only the JSON is read: there are no materials or clips, and no inverse binds.
  kNodes,      ///< Meshes have no primitives, and images no bytes.
  kTriangles,  ///< Images have no bytes.
  kEverything,
};

/// Reads a .gltf or .glb. `dependencies` gets the other files that it names, from its folder, also
/// if it then fails. Throws std::runtime_error, with a cause such as "it has no mesh 3".
Model read(const std::filesystem::path& path, Detail detail,
           std::vector<std::string>& dependencies);

}  // namespace holm::gltf
