// What a program without an engine would do: loops over vectors, on one thread, in this process.
// It is compiled with a plugin's flags.
#pragma once

#include <memory>

#include "tests/benchmarks/harness/engine.hpp"

namespace holm::benchmarks {

std::unique_ptr<Engine> plain_loop(const Workload& workload);
/// What plain_loop gives for "mixed".
std::unique_ptr<Engine> plain_mixed_game(std::uint32_t towers);

template <class... Vectors>
std::uint64_t sum_of_all(const Vectors&... vectors) {
  return (sum_of_words(std::as_bytes(std::span(vectors))) + ...);
}

}  // namespace holm::benchmarks
