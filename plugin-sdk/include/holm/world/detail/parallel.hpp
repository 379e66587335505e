// The runtime support of par_each.
#pragma once

#include "holm/world/detail/matches.hpp"

namespace holm::detail {

/// True during a par_each, also one that is too small to use more than one thread.
extern bool in_parallel;

[[noreturn]] void refuse_in_parallel(const char* what);

/// Guards what would depend on the timing of threads.
inline void require_serial(const char* what) {
  if (in_parallel) [[unlikely]] {
    refuse_in_parallel(what);
  }
}

/// Calls `visit` on pieces that together cover the matches, from several threads. If calls throw,
/// this throws what the first in row order did.
void visit_in_parallel(const Matches& matches, const void* state,
                       void (*visit)(const void* state, Slice slice));

}  // namespace holm::detail
