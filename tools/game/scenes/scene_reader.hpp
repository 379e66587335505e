// A scene's JSON to a snapshot. docs/games.md describes the format.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "holm/v1/snapshot.pb.h"
#include "tools/game/scenes/scene.hpp"
#include "tools/game/values/type_names.hpp"

namespace holm::tools {

struct CompiledScene {
  /// Its entities have generation 1 and indices from 0, in the order of the file.
  v1::Snapshot snapshot;
  std::uint32_t size = 0;
  /// Indices by id, and by "id/inner" within a copy of a prefab.
  std::map<std::string, std::uint32_t> names;
  std::uint64_t name_bytes = 0;  ///< Of the keys of `names`.
};

struct FoundPrefab {
  const CompiledScene* scene = nullptr;  ///< It outlives the reading.
  std::string error;                     ///< If that is null, the cause and the way out.
};

using FindPrefab = std::function<FoundPrefab(const std::string& name)>;

/// Throws an Error that lists the errors.
CompiledScene read_scene(TextFile file, const TypeNames& types, const FindPrefab& find_prefab);

}  // namespace holm::tools
