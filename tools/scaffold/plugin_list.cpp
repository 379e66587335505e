#include "tools/scaffold/plugin_list.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"
#include "tools/os/output_file.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

bool brings(const std::string& entry, const fs::path& game, const std::string& name) {
  if (entry.find('/') == std::string::npos) return entry.substr(0, entry.find('@')) == name;
  return std::ranges::any_of(match_folders(game, entry), [&](const fs::path& folder) {
    return fs::equivalent(folder, game / "plugins" / name);
  });
}

// toml++ counts lines and characters from 1, and not the byte order mark.
std::size_t offset_of(toml::source_position place, const std::string& text) {
  std::size_t at = text::byte_order_mark_size(text);
  for (toml::source_index line = 1; line < place.line; ++line) at = text.find('\n', at) + 1;
  for (toml::source_index column = 1; column < place.column; ++column) {
    at += text::first_character(std::string_view(text).substr(at)).size();
  }
  return at;
}

void add_entry(std::string& text, const std::string& entry) {
  const toml::table table = toml::parse(text);
  const toml::array* list = table["plugins"].as_array();
  if (list == nullptr) {
    const bool has_crlf = text.find("\r\n") != std::string::npos;
    text.insert(offset_of({1, 1}, text), "plugins = [" + entry + (has_crlf ? "]\r\n" : "]\n"));
  } else if (list->empty()) {
    text.insert(offset_of(list->source().begin, text) + 1, entry);
  } else {
    text.insert(offset_of(list->back().source().end, text), ", " + entry);
  }
}

}  // namespace

bool list_plugin(const GameFile& game, const std::string& name) {
  const auto brings_it = [&](const PluginEntry& entry) {
    return brings(entry.word.text, game.folder, name);
  };
  if (std::ranges::any_of(game.plugins, brings_it)) return false;
  const fs::path path = game.folder / "game.toml";
  const std::string entry = json_string("plugins/" + name);
  std::optional<std::string> text = read_file(path);
  if (!text) throw os_error("cannot read " + path.string());
  try {
    add_entry(*text, entry);
  } catch (const toml::parse_error&) {
    // Holm reads more kinds of line ending than toml++ does.
    throw Error("game.toml cannot be edited; add " + entry + " to its \"plugins\" yourself");
  }
  OutputFile(path).write(*text);
  return true;
}

}  // namespace holm::tools
