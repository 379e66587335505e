// What starting a game does about its content.
#pragma once

#include "tools/prepare/ready_game.hpp"

namespace holm::tools {

/// Adds the schemas' types to the game, and tells the plugin of `content` where its files are. It
/// comes before the builds go into the spec.
void specify_content(ReadyGame& game, ErrorList& errors);

/// Reads all the content. Its errors are one error, and its warnings the game's.
void check_content(ReadyGame& game, ErrorList& errors);

}  // namespace holm::tools
