// The folder game/ of an export, which has the game as it was prepared in place of its sources.
#pragma once

#include <optional>

#include "tools/prepare/ready_game.hpp"
#include "tools/prepare/relocation.hpp"

namespace holm::tools {

/// Where the paths in an export's spec begin.
inline constexpr const char* kExportMark = "@HOLM_EXPORT@";

void move_game(v1::GameSpec& spec, const Moves& moves);

/// Writes what open_export() reads, apart from the builds.
void describe_export(const fs::path& folder, const ReadyGame& game, const v1::GameSpec& spec);

/// What prepare_game() gave when the game was exported, if it was.
std::optional<ReadyGame> open_export(const fs::path& folder);

/// For what needs a game's sources.
void refuse_export(const fs::path& folder);

/// As resolve_game(), for those who change nothing, and so may look at an export too.
InstalledGame inspect_game(const fs::path& folder, const Installation& holm,
                           const Progress& progress, Locking locking);

}  // namespace holm::tools
