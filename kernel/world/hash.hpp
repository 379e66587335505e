// The world hash: one value that two worlds share only if a game could not tell their data apart.
#pragma once

#include <string>

#include "kernel/world/world.hpp"

namespace holm::ecs {

/// 128 bits of XXH3, in hexadecimal, over every entity in order of index, with its components in
/// order of name, and then every resource in order of name.
///
/// It covers fields and the contents of strings and lists. It leaves out padding, transient types,
/// row order, type ids and events, and takes every NaN for one value, as it does every true.
std::string world_hash(const World& world);

}  // namespace holm::ecs
