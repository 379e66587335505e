// Games for tests, without game.toml or the builder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "holm/v1/game.pb.h"

namespace holm::harness {

/// No plugins, the stages of the package `core`, and the final world in the Outcome. It ticks as
/// fast as possible until it is stopped. Its deadlines are long enough for a loaded machine.
v1::GameSpec default_game();

/// The executable that holm_test_plugin(`program` ...) builds.
std::string plugin_path(std::string_view program);

/// Adds the package `package`, played by that executable. `environment` holds "NAME=value".
v1::PluginSpec& add_plugin(v1::GameSpec& game, std::string_view package, std::string_view program,
                           const std::vector<std::string>& environment = {});

/// Throws std::out_of_range if the game has no such plugin.
v1::PluginStatus plugin_status(const v1::GameStatus& status, std::string_view package);

}  // namespace holm::harness
