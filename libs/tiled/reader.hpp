// Reads Tiled's maps, as TMX or JSON.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>

#include "libs/tiled/map.hpp"

namespace holm::tiled {

/// It reads "file:line: cause; suggestion".
struct MapError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Gives the file of an asset, or an empty path if there is none.
using FindAsset = std::function<std::filesystem::path(const std::string& name)>;

/// Whether the name ends as a map's does.
bool is_map(const std::string& name);

/// Throws MapError if the asset is missing, damaged or too large, or a file that it needs is.
Map read_map(const std::string& name, const FindAsset& find_asset);

}  // namespace holm::tiled
