// Whether a game's records fit in its world.
#pragma once

#include "libs/content/content.hpp"

namespace holm::tools {

/// Adds an error for what the plugin of `content` could not store. `found` was read whole.
void check_size(content::Content& found);

}  // namespace holm::tools
