#pragma once

#include <cstddef>
#include <string>

#include "holm/v1/spec.pb.h"

namespace holm::benchmarks {

/// A game of packages/`language`, built as `holm build` does, once for all benchmarks. It begins
/// with `bodies` entities, and `system` is the only one that runs.
v1::GameSpec game_of(const std::string& language, const std::string& system, std::size_t bodies);

}  // namespace holm::benchmarks
