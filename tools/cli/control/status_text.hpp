// A game's status, for programs and for people.
#pragma once

#include <string>

namespace holm::v1 {
class GameStatus;
class PluginStatus;
}  // namespace holm::v1

namespace holm::tools {

/// What `status --json` prints and `--report` writes.
std::string status_json(const v1::GameStatus& status);
/// One entry of its "plugins", on one line.
std::string plugin_json(const v1::PluginStatus& plugin);

/// One line, with no line break.
std::string status_summary(const v1::GameStatus& status);
/// The summary, then a row for each plugin.
std::string status_table(const v1::GameStatus& status);

}  // namespace holm::tools
