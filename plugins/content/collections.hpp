#pragma once

#include <holm/plugin.hpp>

#include "filling.hpp"
#include "origin.hpp"

/// Declares what fills the collections' resources: at the start of a world, after a load or a swap,
/// for each edit, and from another game. Ids in the world follow the renames that come with them.
void declare_collections(holm::Plugin& plugin, const Origin& origin, Index& index, bool watches);
