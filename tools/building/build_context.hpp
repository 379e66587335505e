#pragma once

#include <mutex>

#include "libs/content/schemas/schemas.hpp"
#include "tools/building/builder.hpp"
#include "tools/building/recipe/compile_commands.hpp"
#include "tools/building/recipe/toolchain.hpp"

namespace holm::tools {

/// What the threads that build a game's packages share.
class BuildContext {
 public:
  explicit BuildContext(const BuildRequest& request);

  void say(const std::string& text);
  void note(const std::vector<CompileCommand>& commands);
  /// Writes all that were noted to build/compile_commands.json.
  void write_compile_commands();

  const GameFile& game;
  const Composition& composition;
  const BuildStore& store;
  StandbyPool* const standbys;  ///< May be null.
  Toolchain toolchain;
  const std::optional<content::Schemas> schemas;  ///< Empty if the game has no content.

 private:
  const Progress& progress_;
  std::mutex mutex_;
  std::vector<CompileCommand> commands_;
};

}  // namespace holm::tools
