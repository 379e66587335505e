// The kernel's own types.
#pragma once

#include <cstdint>

#include "holm/data/entity.hpp"
#include "holm/data/string.hpp"
#include "holm/declare.hpp"

namespace holm {

/// The built-in link from a child to its parent, whose despawn takes the child with it. Systems
/// read it like any component, and change it with Commands::set_parent and Commands::clear_parent.
struct Parent {
  Entity entity;
};
HOLM_DETAIL_IMPORT(kComponent, "holm.Parent", Parent, entity);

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

}  // namespace holm
