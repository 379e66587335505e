// All the scenes and prefabs of a game and its packages, each compiled once.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "holm/v1/game.pb.h"
#include "tools/resolve/resolve.hpp"

namespace holm::tools {

struct SceneFile {
  std::string name;     ///< "orc" or "enemies/orc" for the game's, and "mobs.orc" for a package's.
  std::string package;  ///< Empty for the game's.
  fs::path path;
  fs::path inner;  ///< The path from the folder of the game or the package.
};

/// The *.json files under every prefabs/ and scenes/ folder. Two may have the same name.
std::vector<SceneFile> find_scene_files(const GameFile& game, const Composition& composition);

/// Sets `scene` and `scenes` of `spec`.
///
/// What is wrong in the world, in a prefabs/ folder or in a file that one of those uses is a
/// error. Any other file may be a leftover, such as an old dump, so it is only left out. Returns
/// a warning for each of those, and for the resources that a use as a prefab leaves out.
std::vector<std::string> compile_scenes(const GameFile& game, const Composition& composition,
                                        std::span<const SceneFile> files,
                                        std::span<const v1::Type> types, v1::GameSpec& spec,
                                        ErrorList& errors);

}  // namespace holm::tools
