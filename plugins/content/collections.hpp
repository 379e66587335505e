#pragma once

#include <holm/plugin.hpp>

#include "filling.hpp"
#include "origin.hpp"

/// Declares what fills the collections' resources: at the start of a world, after a load or a swap,
/// and for each edit.
void declare_collections(holm::Plugin& plugin, const Origin& origin, Index& index, bool watches);
