#include "tools/building/build_context.hpp"

#include <algorithm>

#include "tools/content/game_content.hpp"

namespace holm::tools {

BuildContext::BuildContext(const BuildRequest& request)
    : game(request.game),
      composition(request.composition),
      store(request.store),
      standbys(request.standbys),
      toolchain(request.holm),
      schemas(schemas_of(game, composition)),
      progress_(request.progress) {}

void BuildContext::say(const std::string& text) {
  const std::lock_guard lock(mutex_);
  progress_(text);
}

void BuildContext::note(const std::vector<CompileCommand>& commands) {
  const std::lock_guard lock(mutex_);
  commands_.insert(commands_.end(), commands.begin(), commands.end());
}

void BuildContext::write_compile_commands() {
  std::ranges::sort(commands_, {}, &CompileCommand::file);
  write_file(game.folder / "build/compile_commands.json", compilation_database(commands_));
}

}  // namespace holm::tools
