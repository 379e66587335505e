#include "tests/harness/game_spec.hpp"

#include <stdexcept>

namespace holm::harness {

v1::GameSpec default_game() {
  v1::GameSpec game;
  for (const char* name : {"input", "movement", "combat", "ai", "activities", "cleanup"}) {
    v1::StageSpec& stage = *game.add_stages();
    stage.set_name(name);
    stage.set_is_default(stage.name() == "activities");
  }
  for (const char* name : {"animation", "camera", "effects", "render"}) {
    v1::StageSpec& stage = *game.add_frame_stages();
    stage.set_name(name);
    stage.set_is_default(stage.name() == "effects");
  }
  game.mutable_faults()->set_deadline_seconds(60);
  game.mutable_faults()->set_startup_seconds(60);
  game.set_return_world(true);
  return game;
}

std::string plugin_path(std::string_view program) {
  return HOLM_TEST_PLUGINS "/" + std::string(program);
}

v1::PluginSpec& add_plugin(v1::GameSpec& game, std::string_view package, std::string_view program,
                           const std::vector<std::string>& environment) {
  v1::PluginSpec& plugin = *game.add_plugins();
  plugin.set_name(std::string(package));
  plugin.add_command(plugin_path(program));
  for (const std::string& variable : environment) plugin.add_environment(variable);
  return plugin;
}

v1::PluginStatus plugin_status(const v1::GameStatus& status, std::string_view package) {
  for (const v1::PluginStatus& plugin : status.plugins()) {
    if (plugin.name() == package) return plugin;
  }
  throw std::out_of_range("the status has no plugin " + std::string(package));
}

}  // namespace holm::harness
