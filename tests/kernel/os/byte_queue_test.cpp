#include "kernel/os/byte_queue.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <string>

#include "tests/kernel/property.hpp"

namespace holm::ecs {
namespace {

TEST(ByteQueue, HoldsWhatAStringWould) {
  check_property(40, [] {
    os::ByteQueue queue;
    std::string model;
    for (int step = 0; step < 40; ++step) {
      if (below(2) == 0) {
        const std::string more(below(1U << below(22)), static_cast<char>(step));
        queue.push(std::as_bytes(std::span(more)));
        model += more;
      } else {
        const std::size_t count = below(3) == 0 ? model.size() : below(model.size() + 1);
        queue.pop(count);
        model.erase(0, count);
      }
      if (below(4) == 0) queue.trim();
      RC_ASSERT(queue.bytes().size() == model.size());
      if (model.empty()) continue;
      RC_ASSERT(std::memcmp(queue.bytes().data(), model.data(), model.size()) == 0);
    }
  });
}

}  // namespace
}  // namespace holm::ecs
