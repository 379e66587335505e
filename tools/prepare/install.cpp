#include "tools/prepare/install.hpp"

#include <absl/strings/str_cat.h>

#include "tools/fetch/git_checkouts.hpp"
#include "tools/fetch/registry.hpp"
#include "tools/os/error.hpp"
#include "tools/prepare/exported_game.hpp"
#include "tools/resolve/folders.hpp"

namespace holm::tools {
namespace {

Sources sources_for(const BuildStore& store, const Installation& holm, const Progress& progress) {
  return {.shipped = holm.shipped_packages,
          .registry = registry_of_user(),
          .fetch = [&](const GitSource& source, const std::string& commit) {
            return check_out(
                source, commit, store.base(), [&] { return store.stage(".git-clone"); }, progress);
          }};
}

// Without the lock, any versions might be chosen, so nothing goes on past an error in it.
std::optional<Lock> read_valid_lock(const fs::path& folder) {
  ErrorList errors;
  std::optional<Lock> lock = read_lock(folder, errors);
  if (errors.count() == 0) return lock;
  errors.add_report("holm.lock is damaged; restore it, or write it anew with `holm update`");
  errors.raise();
  return lock;
}

void refuse_changes(const std::vector<LockChange>& changes, const ErrorList& others) {
  if (changes.empty() || others.count() > 0) return;
  std::string lines;
  for (const LockChange& change : changes) absl::StrAppend(&lines, "\n  ", change.text());
  throw Error(
      "holm.lock no longer fits the game, and --locked forbids these changes; run "
      "`holm install` without it" +
      lines);
}

// Returns what must change in holm.lock.
std::vector<LockChange> resolve_locked(InstalledGame& game, const BuildStore& store,
                                       const Installation& holm, const Progress& progress,
                                       Locking locking, ErrorList& errors) {
  const std::optional<Lock> lock = read_valid_lock(store.base());
  if (!lock && locking == Locking::kLocked) {
    throw Error(
        "the game has no holm.lock, and --locked forbids writing one; run `holm install` "
        "without it");
  }
  Sources sources = sources_for(store, holm, progress);
  sources.lock = lock.value_or(Lock());
  game.file = read_game_file(store.base(), errors);
  game.composition = resolve(game.file, sources, errors);
  std::vector<LockChange> changes = compare(sources.lock, lock_of(game.composition));
  if (locking == Locking::kLocked) refuse_changes(changes, errors);
  return changes;
}

// A link to a build in the game is relative, so that it moves with the game.
void link_builds(const std::vector<Build>& builds, const BuildStore& store) {
  const fs::path home = store.base() / "build/installed";
  std::map<fs::path, fs::path> wanted;
  for (const Build& build : builds) {
    if (!build.has_code()) continue;
    wanted[build.package] = ".." / shorten(build.stored.folder / kBuildFiles, home.parent_path());
  }
  std::map<fs::path, fs::path> present;
  std::error_code ignored;
  for (const fs::directory_entry& link : fs::directory_iterator(home, ignored)) {
    present[link.path().filename()] = fs::read_symlink(link, ignored);
  }
  if (present == wanted) return;
  const fs::path staged = store.stage(".installed");
  // On a file system without links, the game still runs.
  for (const auto& [name, target] : wanted) fs::create_symlink(target, staged / name, ignored);
  replace_folder(home, staged);
}

// plugins/assets reads it. A package comes before its dependencies, whose files it may replace.
void list_asset_folders(const Composition& composition, const fs::path& game) {
  std::string lines;
  for (const Package& package : composition.packages) {
    const fs::path folder = package.manifest.folder / "assets";
    if (fs::is_directory(folder)) lines.insert(0, shorten(folder, game).string() + '\n');
  }
  const fs::path list = game / "build/asset-folders";
  if (!lines.empty() || fs::exists(list)) write_file(list, lines);
}

// The packages of one repository move together.
void unlock(const std::string& package, Sources& sources, const Lock& lock) {
  const auto entry = lock.find(package);
  if (entry == lock.end()) {
    std::vector<std::string> known;
    for (const auto& [name, other] : lock) known.push_back(name);
    throw Error(absl::StrCat("holm.lock has no package ", quote(package), "; ",
                             suggest(package, known, "run `holm install` first")));
  }
  const Origin& origin = entry->second.origin;
  sources.updated.insert(package);
  std::erase_if(sources.lock, [&](const auto& other) {
    return other.first == package ||
           (origin.kind == Origin::Kind::kGit && other.second.origin == origin);
  });
}

}  // namespace

BuildStore lock_game(const fs::path& folder, const Progress& progress) {
  refuse_export(folder);
  return {folder, [&] { progress("Waiting for another build of this game"); }};
}

InstalledGame install_game(const fs::path& folder, const Installation& holm,
                           const Progress& progress, Locking locking, ErrorList& errors,
                           StandbyPool* standbys, const std::vector<std::string>& borrowed) {
  const BuildStore store = lock_game(folder, progress);
  InstalledGame game;
  std::vector<LockChange> changes = resolve_locked(game, store, holm, progress, locking, errors);
  for (const std::string& package : borrowed) {
    if (errors.count() > 0 || lock_of(game.composition).contains(package)) continue;
    Sources sources = sources_for(store, holm, progress);
    sources.lock = lock_of(game.composition);
    game.file.plugins.push_back({{package, {"game.toml"}}});
    game.composition = resolve(game.file, sources, errors);
    changes.clear();
  }
  game.builds =
      build_packages({game.file, game.composition, store, holm, progress, standbys}, errors);
  // After an error, a build that is not in use now may be needed once it is corrected.
  if (errors.count() > 0) return game;

  if (!changes.empty()) write_lock(folder, lock_of(game.composition));
  for (const LockChange& change : changes) {
    const auto is_frozen = [](const auto& entry) { return entry && entry->origin.is_frozen(); };
    if (is_frozen(change.before) || is_frozen(change.after)) progress(change.text());
  }
  link_builds(game.builds, store);
  list_asset_folders(game.composition, folder);
  store.prune();
  return game;
}

InstalledGame resolve_game(const fs::path& folder, const Installation& holm,
                           const Progress& progress, Locking locking) {
  ErrorList errors;
  InstalledGame game;
  resolve_locked(game, lock_game(folder, progress), holm, progress, locking, errors);
  errors.raise();
  return game;
}

std::vector<LockChange> update_game(const fs::path& folder, const Installation& holm,
                                    const Progress& progress,
                                    const std::vector<std::string>& packages, bool dry_run) {
  const BuildStore store = lock_game(folder, progress);
  ErrorList ignored;
  const Lock lock =
      (packages.empty() ? read_lock(folder, ignored) : read_valid_lock(folder)).value_or(Lock());
  Sources sources = sources_for(store, holm, progress);
  if (!packages.empty()) sources.lock = lock;
  for (const std::string& package : packages) unlock(package, sources, lock);

  ErrorList errors;
  const Lock updated = lock_of(resolve(read_game_file(folder, errors), sources, errors));
  errors.raise();
  std::vector<LockChange> changes = compare(lock, updated);
  if (!dry_run && !changes.empty()) write_lock(folder, updated);
  return changes;
}

}  // namespace holm::tools
