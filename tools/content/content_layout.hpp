#pragma once

#include "libs/content/layout.hpp"
#include "tools/resolve/resolve.hpp"

namespace holm::tools {

/// The folders of a game, as the content library takes them.
content::Layout content_layout(const GameFile& game, const Composition& composition);

}  // namespace holm::tools
