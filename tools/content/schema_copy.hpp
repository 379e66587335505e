#pragma once

#include "libs/content/layout.hpp"
#include "tools/os/file.hpp"

namespace holm::tools {

/// Makes a folder in the game's build/content that never changes, so that a restart of the plugin
/// finds the schemas that the game's types came from. It has layout.json, and for the nth source
/// there, a copy of its schemas as N/schemas. N/data has its history of renames, which tells how
/// old the ids in the compiled scenes are. plugins/content/content_files.cpp reads it.
fs::path copy_schemas(const content::Layout& layout);

/// The copy's layout.json.
std::string text_of(const content::Layout& layout);

}  // namespace holm::tools
