// How a test tells a plugin to misbehave.
//
// A trap is a file in the folder $TRAPS, named "package.point.tick" or "package.point.any". It
// holds an action and the number of times to take it. Each visit is logged beside it, so the count
// outlives the process. Every plugin passes the point "launch" before main().
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace holm::promises {

/// Takes the action of this point's trap, if it is one that any plugin can take, such as
/// "segfault". Returns any other action for the caller to take; empty if there is none.
///
/// With $JITTER set, it also sleeps for a random moment.
std::string trap(std::string_view point, std::uint64_t tick = 0);

/// An environment variable; empty if it is not set.
std::string setting(const char* name);
std::uint64_t setting(const char* name, std::uint64_t otherwise);

/// Let two plugins meet: `await` returns once some process has announced that name.
void announce(std::string_view name);
void await(std::string_view name);

}  // namespace holm::promises
