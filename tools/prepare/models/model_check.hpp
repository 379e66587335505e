// The part of `holm check` that opens models.
#pragma once

#include "libs/content/content.hpp"
#include "tools/prepare/ready_game.hpp"

namespace holm::tools {

/// Errors in the models that scenes and records name, in the names of their nodes and clips, and in
/// what their extras name. Any other model of the game's that is unusable is a warning.
/// `spec` has no scenes if they could not be compiled.
Diagnostics check_models(const InstalledGame& game, const v1::GameSpec& spec,
                         const content::Content& content);

}  // namespace holm::tools
