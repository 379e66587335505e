#pragma once

#include "holm/data/declare.hpp"
#include "holm/data/string.hpp"

namespace holm {

/// The event that follows each save of the game, whoever asked for it. A game that is loaded from
/// that save gets it too.
struct SaveOutcome {
  String path;    ///< As it was asked for.
  String reason;  ///< Why it failed. The file is then as it was before.
  bool saved = false;
};
HOLM_DETAIL_IMPORT(kEvent, "holm.SaveOutcome", SaveOutcome, path, reason, saved);

}  // namespace holm
