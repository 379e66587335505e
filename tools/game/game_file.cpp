#include "tools/game/game_file.hpp"

#include <absl/strings/str_cat.h>

#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

constexpr const char* kFileName = "game.toml";
constexpr std::int64_t kFastestTickRate = 10'000;

std::optional<fs::path> find_scene(const fs::path& folder, const LocatedText& world,
                                   ErrorList& errors) {
  std::error_code ignored;
  fs::path path = (folder / world.text).lexically_normal();
  if (fs::is_regular_file(path, ignored)) return path;
  std::vector<std::string> scenes;
  for (const auto& entry : fs::directory_iterator(folder / "scenes", ignored)) {
    scenes.push_back(shorten(entry.path(), folder));
  }
  errors.add(world.place,
             absl::StrCat("no scene file ", quote(world.text), "; ",
                          suggest(world.text, scenes, "give its path from the game's folder")));
  return std::nullopt;
}

void read_faults(const Setting& faults, GameFile& game) {
  faults.allow_only({"deadline", "startup", "memory", "spares", "rollback"});
  if (const Setting* value = faults.find("deadline")) {
    game.deadline_seconds = value->seconds().value_or(0);
  }
  if (const Setting* value = faults.find("startup")) {
    game.startup_seconds = value->seconds().value_or(0);
  }
  if (const Setting* value = faults.find("memory")) game.memory_bytes = value->bytes().value_or(0);
  if (const Setting* value = faults.find("rollback")) game.rollback = value->flag().value_or(true);
  if (const Setting* value = faults.find("spares")) game.spares = value->flag().value_or(true);
}

void read_entry(const Setting& entry, GameFile& game, ErrorList& errors) {
  const Setting* name = entry.is_table() ? entry.find("name") : &entry;
  if (entry.is_table()) entry.allow_only({"name", "version", "git", "rev"});
  if (name == nullptr) {
    return errors.add(entry.place(),
                      R"(the entry has no name; write { name = "NAME", git = "ADDRESS" })");
  }
  std::optional<LocatedText> word = name->word();
  if (!word) return;
  if (const Setting* version = entry.find("version")) {
    word->text += '@' + version->word().value_or(LocatedText{"*"}).text;
  }
  game.plugins.push_back({*word, GitSource::read(entry, game.folder, game.folder, errors)});
}

// A table that is named after a package installs it, with those options.
void read_shorthand(const Setting& table, GameFile& game, ErrorList& errors) {
  const std::string& package = table.key();
  if (!table.is_table()) return table.refuse(absl::StrCat("a table, as under [", package, "]"));
  for (const OptionTable& other : game.options) {
    if (other.package.text != package) continue;
    errors.add(other.package.place,
               absl::StrCat("[", package, "] on line ", table.place().line,
                            " sets these options too; move them all to one of the two"));
  }
  game.plugins.push_back({{package, table.place()}});
  game.options.emplace_back(table, package);
}

// A controller is any package.
void read_player(const Setting& table, GameFile& game, ErrorList& errors) {
  read_shorthand(table, game, errors);
  const Setting* controller = table.is_table() ? table.find("controller") : nullptr;
  if (controller == nullptr || !controller->json().text.starts_with('"')) return;
  if (const LocatedText name = controller->word().value(); !name.text.empty())
    game.plugins.push_back({name});
}

void read_ui(const Setting& view, GameFile& game, ErrorList& errors) {
  if (!view.word()) return;
  for (const OptionTable& other : game.options) {
    if (other.package.text != view.key() || !other.leaves.contains("view")) continue;
    errors.add(other.leaves.at("view").place,
               absl::StrCat("\"ui\" on line ", view.place().line,
                            " sets the view too; keep one of the two"));
  }
  game.plugins.push_back({{view.key(), view.place()}});
  game.options.push_back(OptionTable::shorthand(view, "view"));
}

}  // namespace

fs::path find_game(const fs::path& folder) {
  std::error_code error;
  fs::path found = fs::canonical(folder, error);
  if (error) throw os_error("cannot open the game's folder " + folder.string(), error.value());
  if (!fs::exists(found / kFileName, error)) {
    throw Error(absl::StrCat("no game.toml in ", found.string(),
                             "; go to a game's folder, or name one with -C DIR"));
  }
  return found;
}

GameFile read_game_file(const fs::path& folder, ErrorList& errors) {
  GameFile game{.folder = folder};
  const std::optional<Setting> file = Setting::read(folder / kFileName, folder, errors);
  if (!file) return game;
  const std::size_t before = errors.count();
  file->allow_only({"name", "world", "plugins", "tick_rate", "ui", "player", "options", "systems",
                    "stages", "faults"});
  if (const Setting* value = file->find("plugins")) {
    for (const Setting& entry : value->items()) read_entry(entry, game, errors);
  }
  game.is_plugin_list_valid = errors.count() == before;

  const Setting* name = file->find("name");
  const std::optional<LocatedText> given =
      name != nullptr ? name->word() : LocatedText{"", file->place()};
  if (given && given->text.empty()) {
    errors.add(given->place, "the game has no name; write name = " +
                                 quote(folder.filename().string()) + " at the top");
  }
  if (given) game.name = given->text;

  if (const Setting* value = file->find("world")) {
    if (const auto world = value->word()) game.world = find_scene(folder, *world, errors);
  }
  if (const Setting* value = file->find("tick_rate")) {
    game.tick_rate = value->integer(1, kFastestTickRate).value_or(game.tick_rate);
  }
  if (const Setting* value = file->find("faults")) read_faults(*value, game);
  game.options = read_options(*file);
  if (const Setting* value = file->find("player")) read_player(*value, game, errors);
  if (const Setting* value = file->find("ui")) read_ui(*value, game, errors);
  game.systems = read_system_changes(*file, errors);
  game.stages = read_stages(*file, errors);
  return game;
}

}  // namespace holm::tools
