#pragma once

#include <map>
#include <string>

#include "tools/resolve/resolve.hpp"

namespace holm::tools {

struct AssetFile {
  std::string package;  ///< Empty for the game's.
  fs::path path;
};

/// By name. The game's hide those of its packages, and a package's those of its dependencies.
std::map<std::string, AssetFile> find_assets(const GameFile& game, const Composition& composition);

/// Whether it ends in .glb or .gltf, in either case.
bool is_model_name(std::string_view name);

}  // namespace holm::tools
