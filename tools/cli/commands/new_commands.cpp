// `holm new`.
#include <absl/strings/str_cat.h>

#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/os/shell_word.hpp"
#include "tools/prepare/exported_game.hpp"
#include "tools/scaffold/plugin_list.hpp"
#include "tools/scaffold/scaffold.hpp"

namespace holm::tools {
namespace {

struct NewOptions {
  std::optional<std::string> folder;
  std::optional<std::string> plugin;
  std::string language = "cpp";
};

void new_game(const std::string& folder, const std::string& language) {
  if (folder.empty()) throw UsageError("DIR is empty; name the new game's folder");
  make_game(folder, language, Installation::of_this_program());
  print(absl::StrCat("made a game in ", folder, "; play it with `holm -C ", shell_word(folder),
                     " run`\n"));
}

void new_plugin(const CommandLine& line, const std::string& name, const std::string& language) {
  const Installation holm = Installation::of_this_program();
  if (fs::is_directory(line.folder()) && !fs::exists(line.folder() / "game.toml")) {
    make_package(line.folder(), name, language, holm);
    const std::string folder = (line.folder() / name).lexically_normal();
    return print(absl::StrCat("made ", folder, ", outside any game; `holm add ", shell_word(folder),
                              "` lets games name it\n"));
  }
  refuse_export(line.game());
  ErrorList errors;
  const GameFile game = read_game_file(line.game(), errors);
  if (!game.is_plugin_list_valid) errors.raise();
  make_package(game.folder / "plugins", name, language, holm);
  print(absl::StrCat("made plugins/", name, "\n"));
  if (list_plugin(game, name)) print("added it to \"plugins\" in game.toml\n");
}

}  // namespace

void declare_new_commands(CommandLine& line) {
  auto& given = line.keep<NewOptions>();
  Command& command = line.add("new", "Make a game, or a package in a game, that runs at once", [&] {
    if (given.folder.has_value() == given.plugin.has_value()) {
      throw UsageError(
          "write `holm new DIR` for a game, or `holm new --plugin NAME` for a package");
    }
    given.folder ? new_game(*given.folder, given.language)
                 : new_plugin(line, *given.plugin, given.language);
  });
  command.word("DIR", given.folder, "The new game's folder");
  command.word("--plugin", given.plugin, "Make the package plugins/NAME");
  command.word("--lang", given.language, "The package's language (default: cpp)")
      .shown_as("cpp|rust|python");
}

}  // namespace holm::tools
