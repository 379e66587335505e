// `holm add`, `holm install`, `holm update` and `holm tree`.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/install_text.hpp"
#include "tools/fetch/registry.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/plan/tree.hpp"
#include "tools/prepare/exported_game.hpp"

namespace holm::tools {
namespace {

void add_packages(const CommandLine& line, const std::vector<std::string>& paths, bool replace) {
  constexpr std::array kEffects{"added", "replaced", "unchanged"};
  constexpr std::array kSentences{
      " is now in your registry; after a change, give it a new version and add it again",
      " is replaced in your registry; games that locked the old content need `holm update`",
      " is in your registry already"};
  std::vector<fs::path> sources;
  sources.reserve(paths.size());
  for (const std::string& path : paths) sources.emplace_back(path);
  std::vector<std::string> entries;
  for (const Registration& added : register_packages(registry_of_user(), sources, replace)) {
    const auto effect = static_cast<std::size_t>(added.effect);
    entries.push_back(line.json()
                          ? absl::StrCat("{\"name\": ", json_string(added.package),
                                         ", \"version\": ", json_string(added.version),
                                         ", \"folder\": ", json_string(added.folder.string()),
                                         ", \"effect\": \"", kEffects.at(effect), "\"}")
                          : absl::StrCat(added.package, " ", added.version, kSentences.at(effect)));
  }
  print(line.json() ? "{\"packages\": [" + absl::StrJoin(entries, ", ") + "]}\n"
                    : absl::StrJoin(entries, "\n") + '\n');
}

void install(const CommandLine& line, bool locked) {
  ErrorList errors;
  const InstalledGame game =
      install_game(line.game(), Installation::of_this_program(), say, locking(locked), errors);
  errors.raise();
  print(line.json() ? install_json(game) : install_summary(game));
}

void update(const CommandLine& line, const std::vector<std::string>& packages, bool dry_run) {
  const std::vector<LockChange> changes =
      update_game(line.game(), Installation::of_this_program(), say, packages, dry_run);
  if (line.json()) return print(changes_json(changes));
  for (const LockChange& change : changes) print(change.text() + '\n');
  if (changes.empty()) return print("holm.lock is up to date\n");
  if (dry_run) say("holm.lock was left as it is, because of --dry-run");
}

struct TreeOptions {
  std::optional<std::string> invert;
  bool locked = false;
};

void show_tree(const CommandLine& line, const TreeOptions& options) {
  const InstalledGame game =
      inspect_game(line.game(), Installation::of_this_program(), say, locking(options.locked));
  if (line.json()) return print(tree_json(game.file, game.composition));
  print(options.invert ? inverted_tree_text(game.file, game.composition, *options.invert)
                       : tree_text(game.file, game.composition));
}

}  // namespace

void declare_locked(Command& command, bool& locked) {
  command.flag("--locked", locked, "Fail if holm.lock is missing, or would have to change");
}

void declare_package_commands(CommandLine& line) {
  auto& paths = line.keep<std::vector<std::string>>();
  auto& replace = line.keep<bool>();
  Command& adding = line.add("add", "Copy packages into your registry, for any game to use by name",
                             [&] { add_packages(line, paths, replace); });
  adding.reports().words("PATH", paths, "A package's folder, or a folder of packages").required();
  adding.flag("--replace", replace, "Overwrite a registered version that has other content");

  auto& locked = line.keep<bool>();
  declare_locked(line.add("install", "Choose versions, write holm.lock, and build what is stale",
                          [&] { install(line, locked); })
                     .reports(),
                 locked);

  auto& packages = line.keep<std::vector<std::string>>();
  auto& dry_run = line.keep<bool>();
  Command& updating = line.add("update", "Lock the newest versions and commits that fit",
                               [&] { update(line, packages, dry_run); });
  updating.reports().words("PACKAGE", packages, "Those to update (default: all)");
  updating.flag("--dry-run", dry_run, "Only show what would change");

  auto& given = line.keep<TreeOptions>();
  Command& tree =
      line.add("tree", "Show which package needs which", [&] { show_tree(line, given); });
  tree.reports()
      .word("--invert", given.invert, "Show what needs this package instead")
      .shown_as("PACKAGE")
      .excludes("--json");
  declare_locked(tree, given.locked);
}

}  // namespace holm::tools
