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
  fs::path inner;         ///< The path from the folder of the game or the package.
  bool is_model = false;  ///< Then its name is that of the asset, such as "level.glb".
};

/// The *.json files under every prefabs/ and scenes/ folder, and then the models among the assets.
/// Two may have the same name.
std::vector<SceneFile> find_scene_files(const GameFile& game, const Composition& composition);

/// Of all that decides what the names in a scene mean.
std::string digest_of_names(const Composition& composition, std::span<const v1::Type> types);

/// Sets `scene` and `scenes` of `spec`.
///
/// What is wrong in the world, in a prefabs/ folder or in a file that one of those uses is a
/// error. Any other file may be a leftover, such as an old dump, so it is only left out. Returns
/// a warning for each of those, and for the resources that a use as a prefab leaves out.
/// A model that nothing uses, and whose extras have no component, is left out in silence.
std::vector<std::string> compile_scenes(const GameFile& game, const Composition& composition,
                                        std::span<const SceneFile> files,
                                        std::span<const v1::Type> types, v1::GameSpec& spec,
                                        ErrorList& errors);

}  // namespace holm::tools
