// The parts of a query, both as types for Query and as values for UntypedQuery.
#pragma once

#include <cstdint>

namespace holm {

/// Only entities that have the component. Its value is not accessed, so this delays no writer.
template <class T>
struct With {};

/// Only entities that lack the component.
template <class T>
struct Without {};

/// Also entities that lack the component: gives a pointer, which is null for them.
template <class T>
struct Optional {};

/// Only entities that gained the component since the system's last run.
template <class T>
struct Added {};

/// Only entities that gained the component, or whose value of it changed, since the start of the
/// system's last run. Writing an equal value is no change.
template <class T>
struct Changed {};

/// Only entities that pass at least one of these With, Without, Added and Changed filters.
template <class First, class... Others>
struct Or {};

enum class Access : std::uint8_t { kRead = 1, kWrite, kWith, kWithout };

enum class Filter : std::uint8_t { kNone, kAdded, kChanged };

}  // namespace holm
