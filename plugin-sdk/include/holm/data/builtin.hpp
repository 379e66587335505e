// The kernel's own types.
#pragma once

#include <cstdint>

#include "holm/data/entity.hpp"
#include "holm/data/list.hpp"
#include "holm/data/string.hpp"
#include "holm/declare.hpp"

namespace holm {

/// The built-in link from a child to its parent, whose despawn takes the child with it. Systems
/// read it like any component, and change it with Commands::set_parent and Commands::clear_parent.
struct Parent {
  Entity entity;
};
HOLM_DETAIL_IMPORT(kComponent, "holm.Parent", Parent, entity);

/// On each parent, while any system asks for it: its children, in the order in which they were
/// linked. Systems only read it.
struct Children {
  List<Entity> entities;
};
HOLM_DETAIL_IMPORT(kComponent, "holm.Children", Children, entities);

enum class TransactionResult : std::uint32_t { committed, refused, failed };

constexpr auto holm_describe(detail::Tag<TransactionResult> /*type*/) {
  return detail::describe<Enumerator>(Role::kNone, "holm.TransactionResult",
                                      Enumerator{"committed", 0}, Enumerator{"refused", 1},
                                      Enumerator{"failed", 2});
}

/// The event that the kernel sends once for each transaction of the game, whoever began it.
struct TransactionOutcome {
  std::uint64_t id = 0;  ///< What transact() returned.
  TransactionResult result = TransactionResult::committed;
  String caller;  ///< The system that queued it; empty if it was posted.
  String system;  ///< The system that refused or failed.
  String reason;

  [[nodiscard]] bool committed() const { return result == TransactionResult::committed; }
};
HOLM_DETAIL_IMPORT(kEvent, "holm.TransactionOutcome", TransactionOutcome, id, result, caller,
                   system, reason);

/// The event that follows each save of the game, whoever asked for it. A game that is loaded from
/// that save gets it too.
struct SaveOutcome {
  String path;    ///< As it was asked for.
  String reason;  ///< Why it failed. The file is then as it was before.
  bool saved = false;
};
HOLM_DETAIL_IMPORT(kEvent, "holm.SaveOutcome", SaveOutcome, path, reason, saved);

/// The event that follows each Context::load, in the world that goes on.
struct LoadOutcome {
  String path;
  String reason;  ///< Why it was refused. The game is then as it was before.
  bool loaded = false;
};
HOLM_DETAIL_IMPORT(kEvent, "holm.LoadOutcome", LoadOutcome, path, reason, loaded);

struct SaveInfo {
  String path;  ///< For Context::load.
  String label;
  String picture;         ///< Where a picture of it belongs. There may be none.
  String reason;          ///< Why the file cannot be read, if it cannot.
  std::int64_t time = 0;  ///< When it was written, in seconds since 1970.
  std::uint64_t tick = 0;
};
HOLM_DETAIL_IMPORT(kNone, "holm.SaveInfo", SaveInfo, path, label, picture, reason, time, tick);

/// The event that follows each Context::list_saves.
struct SaveList {
  String folder;
  List<SaveInfo> saves;  ///< The newest first.
};
HOLM_DETAIL_IMPORT(kEvent, "holm.SaveList", SaveList, folder, saves);

/// The event with which the fade of a Context::change_scene begins.
struct SceneChanging {
  String scene;
  float seconds = 0;  ///< Until the scene changes.
};
HOLM_DETAIL_IMPORT(kEvent, "holm.SceneChanging", SceneChanging, scene, seconds);

/// The event in which each Context::change_scene ends.
struct SceneOutcome {
  String scene;
  String reason;  ///< Why it was refused.
  bool changed = false;
};
HOLM_DETAIL_IMPORT(kEvent, "holm.SceneOutcome", SceneOutcome, scene, reason, changed);

}  // namespace holm
