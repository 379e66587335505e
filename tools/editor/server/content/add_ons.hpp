// The scripts that a game and its packages add to the editor, found by their names.
#pragma once

#include <vector>

#include "libs/content/schemas/schemas.hpp"

namespace holm::editor {

struct AddOn {
  std::string package;  ///< Empty for the game's own.
  std::string name;     ///< Of the panel, or of the kind of effect.
  std::string url;      ///< Relative to the page's.
  std::filesystem::path file;
};

struct AddOns {
  std::vector<AddOn> panels;
  std::vector<AddOn> effects;
  /// With all else under editor/ that those may import.
  std::vector<AddOn> scripts;
};

/// A link that leads out of its package is passed over.
AddOns find_add_ons(const content::Layout& layout, const content::Schemas& schemas);

}  // namespace holm::editor
