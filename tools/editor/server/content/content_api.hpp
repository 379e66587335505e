// The routes that read and change a game's files.
#pragma once

#include <mutex>

#include "tools/editor/server/api.hpp"
#include "tools/editor/server/content/workspace.hpp"

namespace holm::editor {

/// Each route holds `mutex` while it uses `workspace`.
void add_content_routes(Api& api, Workspace& workspace, std::mutex& mutex);

}  // namespace holm::editor
