// A glTF file as a prefab. docs/models.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/game/scenes/scene_reader.hpp"

namespace holm::tools {

struct ModelScene {
  std::optional<CompiledScene> scene;
  std::string report;  ///< If that is empty, why.
  std::vector<std::string> warnings;
  bool has_components = false;  ///< In its extras, so it is surely meant as a prefab.
};

struct ModelSource {
  std::string name;  ///< Of the asset.
  fs::path path;
  std::string shown;  ///< The path, for messages.
};

ModelScene compile_model(const ModelSource& source, std::span<const v1::Type> types,
                         const TypeNames& names);

}  // namespace holm::tools
