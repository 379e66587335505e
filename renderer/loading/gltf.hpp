#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "loading/model.hpp"

/// The default scene of a .gltf or .glb, with each node where its tree puts it. `dependencies` gets
/// the other files that it names, from its folder. Throws std::runtime_error.
Model read_gltf(const std::filesystem::path& path, std::vector<std::string>& dependencies);
