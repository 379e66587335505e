#pragma once

#include <holm/system/plugin.hpp>

#include "content_files.hpp"
#include "value_writer.hpp"

/// Declares what fills the collections' resources: at the start of a world, after a load or a swap,
/// for each edit, and from another game. Ids in the world follow the renames that come with them.
void declare_collections(holm::Plugin& plugin, const ContentFiles& content_files,
                         RecordIndex& index, bool watches);
