#include "holm/world/events.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "holm/layout/constants.hpp"

namespace holm::detail {

void EventBuffer::grow(std::size_t size) {
  if (count >= layout::kMaxRowsPerRun || size > layout::kOutboxSize) {
    throw std::length_error("too many events for one run: " + std::to_string(count));
  }
  bytes.resize(std::max<std::size_t>(2 * size, 4096));
}

}  // namespace holm::detail
