#include "tools/cli/control/status_text.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>

#include "holm/v1/control.pb.h"
#include "tools/game/text/text_library.hpp"

namespace holm::tools {
namespace {

const char* state_of(const v1::PluginStatus& plugin) {
  switch (plugin.state()) {
    case v1::PluginStatus::STATE_RUNNING:
      return "running";
    case v1::PluginStatus::STATE_QUARANTINED:
      return "quarantined";
    case v1::PluginStatus::STATE_DEBUGGING:
      return "debugging";
    default:
      return "starting";
  }
}

}  // namespace

std::string plugin_json(const v1::PluginStatus& plugin) {
  // Never 0, which `kill` would take for the caller's own process group.
  const std::string pid = plugin.pid() != 0 ? std::to_string(plugin.pid()) : "null";
  return absl::StrFormat(
      R"({"pid": %s, "state": "%s", "language": %s, "restarts": %d, "swaps": %d, "skipped_runs": %d})",
      pid, state_of(plugin), json_string(plugin.language()), plugin.restarts(), plugin.swaps(),
      plugin.skipped_runs());
}

std::string status_json(const v1::GameStatus& status) {
  std::string out =
      absl::StrCat("{\n  \"tick\": ", status.tick(), ",\n  \"hash\": ", json_string(status.hash()),
                   ",\n  \"entities\": ", status.entities(),
                   ",\n  \"dropped_commands\": ", status.dropped_commands(),
                   ",\n  \"lost_events\": ", status.lost_events(), ",\n  \"dropped_seconds\": ");
  append_json_number(out, status.dropped_seconds());
  absl::StrAppend(&out, ",\n  \"paused\": ", status.paused() ? "true" : "false",
                  ",\n  \"speed\": ");
  append_json_number(out, status.time_scale());
  out += ",\n  \"plugins\": {";
  for (const v1::PluginStatus& plugin : status.plugins()) {
    absl::StrAppend(&out, out.back() == '{' ? "\n    " : ",\n    ", json_string(plugin.name()),
                    ": ", plugin_json(plugin));
  }
  return out + (status.plugins().empty() ? "}\n}\n" : "\n  }\n}\n");
}

std::string status_summary(const v1::GameStatus& status) {
  return absl::StrCat("tick ", status.tick(), ", ", status.entities(),
                      status.entities() == 1 ? " entity" : " entities", ", hash ", status.hash());
}

std::string status_table(const v1::GameStatus& status) {
  std::string out =
      absl::StrCat(status_summary(status), "\n", status.paused() ? "paused" : "playing", ", speed ",
                   status.time_scale(), "\n");
  if (status.dropped_commands() > 0 || status.lost_events() > 0 || status.dropped_seconds() > 0) {
    absl::StrAppendFormat(&out, "dropped commands: %d, lost events: %d, dropped time: %.2f s\n",
                          status.dropped_commands(), status.lost_events(),
                          status.dropped_seconds());
  }
  if (status.plugins().empty()) return out;

  int width = 6;
  for (const auto& plugin : status.plugins()) width = std::max<int>(width, plugin.name().size());
  const auto add_row = [&](const auto&... cells) {
    absl::StrAppendFormat(&out, "%-*s  %-11s  %7s  %8s  %5s  %12s\n", width,
                          absl::StrCat(cells)...);
  };
  out += '\n';
  add_row("plugin", "state", "pid", "restarts", "swaps", "skipped runs");
  for (const v1::PluginStatus& plugin : status.plugins()) {
    add_row(plugin.name(), state_of(plugin), plugin.pid() != 0 ? std::to_string(plugin.pid()) : "-",
            plugin.restarts(), plugin.swaps(), plugin.skipped_runs());
  }
  return out;
}

}  // namespace holm::tools
