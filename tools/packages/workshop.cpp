#include "tools/packages/workshop.hpp"

#include <algorithm>

#include "tools/content/game_content.hpp"

namespace holm::tools {

Workshop::Workshop(const BuildOrder& order)
    : game(order.game),
      composition(order.composition),
      store(order.store),
      standbys(order.standbys),
      toolchain(order.holm),
      schemas(schemas_of(game, composition)),
      progress_(order.progress) {}

void Workshop::say(const std::string& text) {
  const std::lock_guard lock(mutex_);
  progress_(text);
}

void Workshop::note(const std::vector<CompileCommand>& commands) {
  const std::lock_guard lock(mutex_);
  commands_.insert(commands_.end(), commands.begin(), commands.end());
}

void Workshop::write_compile_commands() {
  std::ranges::sort(commands_, {}, &CompileCommand::file);
  write_file(game.folder / "build/compile_commands.json", compilation_database(commands_));
}

}  // namespace holm::tools
