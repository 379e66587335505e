#pragma once

#include "libs/tiled/files.hpp"

namespace holm::tiled {

/// From an entry of a map or a template, which has the set or names its file. `first` is not set.
TileSet read_tile_set(const Element& entry, Files& files);

}  // namespace holm::tiled
