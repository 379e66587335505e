// What building and starting a game does about its content. A game without the package `content`
// reads no file for any of this.
#pragma once

#include <optional>

#include "libs/content/content.hpp"
#include "tools/packages/ready_game.hpp"

namespace holm::tools {

/// Its place in the composition. A game's own package of that name is not it.
std::optional<std::size_t> content_position(const Composition& composition);

/// Empty if the game has no content. check_content() reports their mistakes.
std::optional<content::Schemas> schemas_of(const GameFile& game, const Composition& composition);

/// `declared`, with the types of the schemas that `package` sees: its own, those of all that it
/// needs and, if it is one of the game's own packages, the game's.
v1::Declarations content_as_seen(const Package& package, const Composition& composition,
                                 const content::Schemas& schemas, v1::Declarations declared);

/// Adds the schemas' types to the game, and tells the plugin of `content` where its files are. It
/// comes before the builds go into the spec.
void specify_content(ReadyGame& game, Mistakes& mistakes);

/// All the content, whose problems include what does not fit in a world.
content::Content read_content(const GameFile& game, const Composition& composition);

/// Reads all the content. Its faults are one mistake, and its warnings the game's.
void check_content(ReadyGame& game, Mistakes& mistakes);

}  // namespace holm::tools
