#include "tools/content/schema_copy.hpp"

#include <unistd.h>

#include <map>

#include "libs/content/content.hpp"
#include "tools/os/digest.hpp"

namespace holm::tools {
namespace {

// Plugins run in the game's folder, so paths from there outlast a rename of it.
content::Layout from_game_folder(content::Layout layout) {
  for (content::Source& source : layout.sources)
    source.folder = shorten(source.folder, layout.game);
  layout.world = shorten(layout.world, layout.game);
  layout.game = ".";
  return layout;
}

}  // namespace

std::string text_of(const content::Layout& layout) {
  Json::Value root;
  root["game"] = layout.game.string();
  root["world"] = layout.world.string();
  for (const content::Source& source : layout.sources) {
    Json::Value& entry = root["sources"].append(Json::objectValue);
    entry["package"] = source.package;
    entry["folder"] = source.folder.string();
    entry["is_editable"] = source.is_editable;
    entry["lacks_optional"] = source.lacks_optional;
    for (const std::string& need : source.needs) entry["needs"].append(need);
  }
  return content::canonical_text(root);
}

fs::path copy_schemas(const content::Layout& layout) {
  std::map<fs::path, std::string> files{{"layout.json", text_of(from_game_folder(layout))}};
  for (std::size_t i = 0; i < layout.sources.size(); ++i) {
    const fs::path& folder = layout.sources[i].folder;
    for (const fs::path& file : content::files_under(folder / "schemas")) {
      files[std::to_string(i) / file.lexically_relative(folder)] = read_file(file).value_or("");
    }
    const fs::path history = content::history_file(layout.sources[i]);
    if (const auto text = read_file(history))
      files[std::to_string(i) / history.lexically_relative(folder)] = *text;
  }
  Digest digest;
  for (const auto& [name, text] : files) digest.add(name.string()).add(text);
  fs::path copy = layout.game / "build/content" / digest.hex();
  if (fs::exists(copy)) return copy;

  const fs::path staged = copy.string() + "." + std::to_string(::getpid());
  for (const auto& [name, text] : files) write_file(staged / name, text);
  // It fails if another command has just made the same.
  std::error_code ignored;
  fs::rename(staged, copy, ignored);
  fs::remove_all(staged);
  return copy;
}

}  // namespace holm::tools
