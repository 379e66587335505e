// A game's content, given its packages. A game without the package `content`
// reads no file for any of this.
#pragma once

#include <optional>

#include "holm/v1/game.pb.h"
#include "libs/content/content.hpp"
#include "tools/resolve/resolve.hpp"

namespace holm::tools {

/// Its place in the composition. A game's own package of that name is not it.
std::optional<std::size_t> content_position(const Composition& composition);

/// Empty if the game has no content. check_content() reports their errors.
std::optional<content::Schemas> schemas_of(const GameFile& game, const Composition& composition);

/// `declared`, with the types of the schemas that `package` sees: its own, those of all that it
/// needs and, if it is one of the game's own packages, the game's.
v1::Declarations content_as_seen(const Package& package, const Composition& composition,
                                 const content::Schemas& schemas, v1::Declarations declared);

/// All the content, whose diagnostics include what does not fit in a world.
content::Content read_content(const GameFile& game, const Composition& composition);

}  // namespace holm::tools
