// Scenes: JSON for people, snapshots for the kernel. docs/games.md describes the format.
#pragma once

#include <cstdint>
#include <string>

#include "tools/game/text/text_file.hpp"
#include "tools/game/values/scene_limits.hpp"

namespace holm::v1 {
class Snapshot;
class Type;
class Values;
}  // namespace holm::v1

namespace holm::tools {

/// The kernel's own component, which a scene spells as an entry's "parent".
inline constexpr const char* kParentType = "holm.Parent";

/// How much of a world a snapshot holds.
enum class Extent {
  kWhole,  ///< An entity that it lacks is dead, and references to it are written as null.
  kPart,   ///< An entity that it lacks may be alive.
};

/// One entry for each entity, in order of entity index, with full type names.
std::string write_scene(const v1::Snapshot& snapshot, Extent extent);

/// The same for reading in a terminal: a line for each resource and entity.
std::string write_listing(const v1::Snapshot& snapshot, Extent extent);

/// One value, on one line with no line break.
std::string write_value(const v1::Type& type, const v1::Values& value);

}  // namespace holm::tools
