#include "tools/export/export.hpp"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <unistd.h>

#include "tools/content/content_layout.hpp"
#include "tools/content/game_content.hpp"
#include "tools/content/schema_copy.hpp"
#include "tools/export/runtime.hpp"
#include "tools/os/error.hpp"
#include "tools/os/process.hpp"
#include "tools/os/scratch_folder.hpp"
#include "tools/prepare/game_check.hpp"
#include "tools/resolve/folders.hpp"
#include "tools/resolve/name_precedence.hpp"

namespace holm::tools {
namespace {

constexpr const char* kPlayScript = R"sh(#!/bin/sh
# Plays the game. It takes the flags of `holm run`; --help lists them.
here=$(dirname "$(readlink -f "$0")")
exec "$here/runtime/bin/holm" -C "$here/game" run "$@"
)sh";

void copy_whole(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::skip_existing);
}

// Nothing else goes along unasked: a game's folder may hold saves and keys.
void copy_content(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const char* name : {"assets", "data", "prefabs", "scenes", "schemas"}) {
    if (fs::is_directory(from / name))
      copy_files(from / name, package_files(from / name), to / name);
  }
}

// Plugins run in the game's folder, so the new layout has paths from there.
void move_schemas(const ReadyGame& game, const fs::path& to) {
  content::Layout layout = content_layout(game.file, game.composition);
  const fs::path old = copy_schemas(layout);
  const fs::path copy = to / old.lexically_relative(game.file.folder);
  copy_whole(old, copy);
  for (content::Source& source : layout.sources)
    source.folder = source.package.empty() ? "." : "packages/" + source.package;
  layout.game = ".";
  layout.world.clear();
  write_file(copy / "layout.json", text_of(layout));
}

void fill(const ReadyGame& game, const Installation& holm, const fs::path& root,
          const std::vector<std::string>& extras) {
  const fs::path& home = game.file.folder;
  const std::string mark = kExportMark;
  Moves moves{{home, mark + "/game"}};
  copy_content(home, root / "game");
  for (const std::string& extra : extras) copy_whole(home / extra, root / "game" / extra);
  copy_whole(home / "game.toml", root / "game/game.toml");

  std::string asset_folders;
  for (const Package& package : game.composition.packages) {
    const std::string place = "packages/" + package.manifest.name;
    copy_content(package.manifest.folder, root / "game" / place);
    moves.try_emplace(package.manifest.folder, absl::StrCat(mark, "/game/", place));
    if (fs::exists(root / "game" / place / "assets")) asset_folders.insert(0, place + "/assets\n");
  }
  write_file(root / "game/build/asset-folders", asset_folders);
  write_precedence(root / "game", game.composition, game.types);
  if (content_position(game.composition)) move_schemas(game, root / "game");
  for (const Build& build : game.builds) {
    if (!build.has_code()) continue;
    copy_whole(build.stored.folder / kBuildFiles, root / "builds" / build.package / kBuildFiles);
    write_file(root / "builds" / build.package / kDeclarations,
               build.declarations.SerializeAsString());
    moves[build.stored.folder] = mark + "/builds/" + build.package;
  }

  v1::GameSpec spec = game.spec;
  bundle_runtime(holm, root, spec);
  move_game(spec, moves);
  describe_export(root / "game", game, spec);
  write_script(root / "play", kPlayScript);
}

// Only a start shows a file that a plugin reads by itself, and that is invalid or was left behind.
// What the game writes meanwhile reaches neither the export nor the user's own data.
void try_start(const fs::path& root, const std::string& name) {
  const fs::path kept = root / "game.kept";
  fs::rename(root / "game", kept);
  copy_whole(kept, root / "game");
  const ScratchFolder data;
  const CapturedOutput captured;
  const Exit exit = Process({.command = {root / "play", "--headless", "--ticks", "0"},
                             .environment = {"XDG_DATA_HOME=" + data.path().string(),
                                             "PYTHONDONTWRITEBYTECODE=1"},
                             .output = captured.descriptor()})
                        .wait();
  if (!exit.ok()) {
    throw Error(absl::StrCat(captured.text(), "\nnothing is exported, since the copy of ", name,
                             " does not start; if it lacks a file, add that with --with PATH"));
  }
  fs::remove_all(root / "game");
  fs::rename(kept, root / "game");
}

}  // namespace

void export_game(const ReadyGame& game, const Installation& holm, const fs::path& folder,
                 const std::vector<std::string>& extras) {
  refuse_export(game.file.folder);
  const fs::path target = (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path();
  if (fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target)))
    throw Error(folder.string() + " exists already; remove it, or name a new folder");
  for (const std::string& extra : extras) {
    const fs::path path = (game.file.folder / extra).lexically_normal();
    if (fs::path(extra).is_absolute() || shorten(path, game.file.folder) == path ||
        !fs::exists(path))
      throw Error("--with " + extra + " is not in the game's folder; give a path from there");
    if (shorten(target, path) != target)
      throw Error("--with " + extra + " would hold the export itself; export to another place");
  }
  require_no_diagnostics(game);
  const fs::path staged =
      target.parent_path() / absl::StrCat(".", target.filename().string(), ".", ::getpid());
  const absl::Cleanup clear = [&] {
    std::error_code ignored;
    fs::remove_all(staged, ignored);
  };
  fill(game, holm, staged, extras);
  try_start(staged, game.file.name);
  fs::rename(staged, target);
}

}  // namespace holm::tools
