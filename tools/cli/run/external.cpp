#include "tools/cli/run/external.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "tools/cli/console.hpp"
#include "tools/debug/debugger.hpp"
#include "tools/game/text/error_list.hpp"
#include "tools/os/shell_word.hpp"

namespace holm::tools {
namespace {

// As both a shell and an IDE read it.
std::string environment_text(const v1::PluginSpec& plugin) {
  std::string text;
  for (const std::string& entry : plugin.environment()) {
    const std::size_t value = entry.find('=') + 1;
    absl::StrAppend(&text, entry.substr(0, value), shell_word(entry.substr(value)), "\n");
  }
  return text;
}

}  // namespace

ExternalPlugins::ExternalPlugins(const std::vector<std::string>& names, v1::GameSpec& spec) {
  std::vector<std::string> known;
  for (v1::PluginSpec& plugin : *spec.mutable_plugins()) {
    known.push_back(plugin.name());
    if (std::ranges::count(names, plugin.name()) == 0) continue;
    plugin.set_guest_token(new_guest_token());
    plugins_.push_back(plugin);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    throw Error(absl::StrCat("--external: no plugin ", quote(name), "; ",
                             suggest_or_list(name, known, "plugins")));
  }
}

void ExternalPlugins::announce(const fs::path& game, const std::string& socket) const {
  for (v1::PluginSpec plugin : plugins_) {
    add_guest_environment(plugin, socket);
    // These paths stay the same from run to run, so an IDE is set up once.
    const fs::path file = game / "build/external" / (plugin.name() + ".env");
    const fs::path link = game / "build/external" / plugin.name();
    write_file(file, environment_text(plugin));
    fs::remove(link);
    if (!plugin.build().empty()) fs::create_directory_symlink(plugin.build(), link);

    const auto add_word = [](std::string* out, const std::string& word) {
      *out += shell_word(word);
    };
    say(absl::StrCat("start ", plugin.name(), " yourself; the game waits for it\n",
                     "  command:     ", absl::StrJoin(plugin.command(), " ", add_word), "\n",
                     "  folder:      ", shell_word(plugin.directory()), "\n",
                     "  environment: ", shell_word(file), ", which holds:"));
    print(environment_text(plugin));
  }
}

}  // namespace holm::tools
