// Shared state that a par_each must leave alone, but that no call can guard: the callback may hold
// a plain reference to it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace holm::detail {

/// The watchpoints of one run, which end with it. Those of a run that waits for it stay.
class WatchpointScope {
 public:
  WatchpointScope();
  WatchpointScope(const WatchpointScope&) = delete;
  WatchpointScope& operator=(const WatchpointScope&) = delete;
  ~WatchpointScope();

 private:
  std::size_t earlier_;
};

/// From now on, a par_each that changes `bytes` throws, naming `what`.
void add_watchpoint(std::span<const std::byte> bytes, std::string_view what);

}  // namespace holm::detail
