// The routes that look at and steer the runs of a game. Each but `live/runs` takes the `pid` of
// one, so that nothing meant for a run that has ended reaches the next.
#pragma once

#include <filesystem>

#include "tools/editor/server/api.hpp"

namespace holm::editor {

void add_live_routes(Api& api, const std::filesystem::path& game);

}  // namespace holm::editor
