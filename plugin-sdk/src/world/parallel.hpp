// Shared state that a par_each must leave alone, but that no call can guard: the callback may hold
// a plain reference to it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace holm::detail {

/// The watches of one run, which end with it. Those of a run that waits for it stay.
class Watches {
 public:
  Watches();
  Watches(const Watches&) = delete;
  Watches& operator=(const Watches&) = delete;
  ~Watches();

 private:
  std::size_t earlier_;
};

/// From now on, a par_each that changes `bytes` throws, naming `what`.
void watch_in_parallel(std::span<const std::byte> bytes, std::string_view what);

}  // namespace holm::detail
