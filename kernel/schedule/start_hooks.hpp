// Which start hooks a world has had, when the builds that it had them from may have been others.
//
// A hook is known by its identity or its own name. Of those with neither, only their number in a
// package is known, since "start" and "start-2" say no more than where they stand in the source.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "kernel/schedule/composition.hpp"

namespace holm::ecs {

/// By the names of proto/holm/v1/files.proto's Save.SystemState.
using RunCounts = std::map<std::string, std::uint64_t>;

/// What RunCounts has a start hook under, once it has run.
std::string start_key(const Composition& composition, const System& hook);

/// Makes `runs` have the key of each present hook that has run. One that is new where another is
/// gone is taken for that one, renamed. Where that leaves doubt none runs, since to make a level
/// twice is worse than to lack an addition; the result says so, for the user.
std::vector<std::string> match_start_hooks(const Composition& composition, RunCounts& runs);

}  // namespace holm::ecs
