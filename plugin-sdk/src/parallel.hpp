// Shared state that a par_each must leave alone, but that no call can guard: the callback may hold
// a plain reference to it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace holm::detail {

void clear_watches();

/// Until clear_watches(), a par_each that changes `bytes` throws, naming `what`.
void watch_in_parallel(std::span<const std::byte> bytes, std::string_view what);

}  // namespace holm::detail
