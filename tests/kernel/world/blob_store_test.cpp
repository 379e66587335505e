#include "kernel/world/storage/blob_store.hpp"

#include <map>
#include <string>

#include "kernel/world/storage/heap.hpp"
#include "tests/kernel/property.hpp"

namespace holm::ecs {
namespace {

TEST(BlobStore, KeepsEachContentOnceUntilASweepFindsItUnmarked) {
  check_property(30, [] {
    BlobStore store;
    std::map<std::string, Handle> model;
    for (int step = 0; step < 300; ++step) {
      const std::string content(1 + below(1U << below(14)), static_cast<char>(below(3)));
      const Handle handle = store.intern(bytes_of(content));
      RC_ASSERT(model.emplace(content, handle).first->second == handle);
      RC_ASSERT(store.read({handle.at, handle.size + 1}).empty());
      RC_ASSERT(store.read({handle.at + 1, handle.size}).empty());
      if (below(40) > 0) continue;

      std::vector<Handle> freed;
      std::erase_if(model, [&](const auto& entry) {
        const bool is_kept = below(2) == 0 && store.mark(entry.second);
        if (!is_kept) freed.push_back(entry.second);
        return !is_kept;
      });
      store.sweep();
      for (const Handle gone : freed) RC_ASSERT(store.read(gone).empty());
    }
    for (const auto& [content, handle] : model)
      RC_ASSERT(std::ranges::equal(store.read(handle), bytes_of(content)));
    store.sweep();
    RC_ASSERT(store.used() == 0U && store.extent() == 0U);
  });
}

}  // namespace
}  // namespace holm::ecs
