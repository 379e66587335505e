#include "kernel/world/heap.hpp"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "holm/layout/command.hpp"

namespace holm::ecs {
namespace {

using Sort = ValueLayout::Sort;

// Calls `visit(element, offset)` for every handle in `size` bytes of values.
template <typename Visit>
void for_each_handle(const ValueLayout& layout, std::size_t size, const Visit& visit) {
  if (!layout.has_handles) return;
  for (std::size_t value = 0; value + layout.size <= size; value += layout.size) {
    for (const ValueLayout::Run& run : layout.runs) {
      if (run.sort == Sort::kHandle) visit(*run.element, value + run.offset);
    }
  }
}

void rename_entities(const ValueLayout& layout, std::span<std::byte> values,
                     const Renaming& rename) {
  if (!rename || !layout.has_entities) return;
  for (std::size_t value = 0; value + layout.size <= values.size(); value += layout.size) {
    for (const ValueLayout::Run& run : layout.runs) {
      for (std::size_t at = 0; run.sort == Sort::kEntities && at < run.size;
           at += sizeof(EntityId)) {
        std::byte* const place = &values[value + run.offset + at];
        store(place, rename(load<EntityId>(place)));
      }
    }
  }
}

}  // namespace

Handle Heap::intern(Bytes bytes) {
  if (bytes.empty()) return {};
  const std::string_view content(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (const auto found = by_content_.find(content); found != by_content_.end()) {
    return found->second;
  }
  const std::uint64_t offset = ranges_.allocate(bytes.size());
  segment_.grow(ranges_.end());
  std::ranges::copy(bytes, segment_.data() + offset);
  const Handle handle{static_cast<std::uint32_t>(offset / layout::kHandleUnit),
                      static_cast<std::uint32_t>(bytes.size())};
  // `bytes` may be in a plugin's outbox, and have changed since the look-up.
  const auto [entry, is_new] = by_content_.emplace(text(handle.at, handle.size), handle);
  if (is_new) {
    blobs_.emplace(handle.at, Blob{handle.size});
    used_ += layout::padded(handle.size);
  } else {
    ranges_.free({offset, handle.size});
  }
  return entry->second;
}

Bytes Heap::read(Handle handle) const {
  const auto found = blobs_.find(handle.at);
  if (found == blobs_.end() || found->second.size != handle.size) return {};
  return {segment_.data() + layout::offset_of(handle), handle.size};
}

void Heap::visit(const ValueLayout& layout, Bytes values,
                 const std::function<void(Handle)>& visitor) const {
  for_each_handle(layout, values.size(), [&](const ValueLayout& element, std::size_t offset) {
    const auto handle = load<Handle>(values.data() + offset);
    if (handle.size == 0) return;
    visitor(handle);
    if (element.has_handles) visit(element, read(handle), visitor);
  });
}

void Heap::mark(const ValueLayout& layout, Bytes values) {
  visit(layout, values, [this](Handle handle) {
    if (const auto found = blobs_.find(handle.at); found != blobs_.end())
      found->second.marked = true;
  });
}

void Heap::sweep() {
  for (auto entry = blobs_.begin(); entry != blobs_.end();) {
    auto& [at, blob] = *entry;
    if (std::exchange(blob.marked, false)) {
      ++entry;
      continue;
    }
    by_content_.erase(text(at, blob.size));
    ranges_.free({at * layout::kHandleUnit, blob.size});
    used_ -= layout::padded(blob.size);
    entry = blobs_.erase(entry);
  }
  sweep_at_ = used_ + std::clamp(used_, kLeastSweep, kMaxSize / 8);
}

void Heap::make_local(const ValueLayout& layout, std::span<std::byte> values, std::string& local,
                      const Renaming& rename) const {
  rename_entities(layout, values, rename);
  for_each_handle(layout, values.size(), [&](const ValueLayout& element, std::size_t offset) {
    const Bytes bytes = read(load<Handle>(values.data() + offset));
    std::vector<std::byte> copy(bytes.begin(), bytes.end());
    make_local(element, copy, local, rename);
    Handle handle;
    if (!copy.empty()) {
      handle = layout::local_handle(local.size(), static_cast<std::uint32_t>(copy.size()));
      local.append(reinterpret_cast<const char*>(copy.data()), copy.size());
      local.resize(layout::padded(local.size()));
    }
    store(values.data() + offset, handle);
  });
}

absl::Status Adoption::adopt(const ValueLayout& layout, std::span<std::byte> values,
                             const std::byte* known) {
  rename_entities(layout, values, rename_);
  absl::Status status;
  for_each_handle(layout, values.size(), [&](const ValueLayout& element, std::size_t offset) {
    auto handle = load<Handle>(&values[offset]);
    if (!status.ok() || (known != nullptr && handle == load<Handle>(known + offset))) return;
    status = adopt_handle(element, handle);
    store(&values[offset], handle);
  });
  return status;
}

absl::Status Adoption::adopt_handle(const ValueLayout& element, Handle& handle) {
  if (handle.size == 0) {
    handle = {};
    return absl::OkStatus();
  }
  const bool local = layout::is_local(handle);
  Bytes bytes;
  if (!local) {
    bytes = heap_.read(handle);
  } else if (layout::offset_of(handle) + handle.size <= local_.size()) {
    bytes = local_.subspan(layout::offset_of(handle), handle.size);
  }
  if (bytes.empty() || handle.size % element.size != 0) {
    return absl::InvalidArgumentError("a string or list whose handle points at nothing");
  }
  if (handle.size > layout::kMaxHandleSize) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a string or list of ", handle.size, " bytes; the limit is ", layout::kMaxHandleSize));
  }

  const bool plain =
      !element.has_handles && !element.has_padding && !(rename_ && element.has_entities);
  if (plain && !local) return absl::OkStatus();
  visited_ += handle.size;
  if (visited_ > layout::kOutboxSize || heap_.ranges_.end() + handle.size > Heap::kMaxSize) {
    return absl::ResourceExhaustedError(
        "too many strings and lists; the limits are 1 GiB at a time and 4 GiB in all");
  }
  if (plain) {
    handle = heap_.intern(bytes);
    return absl::OkStatus();
  }

  std::vector<std::byte> copy(bytes.begin(), bytes.end());
  if (auto status = adopt(element, copy); !status.ok()) return status;
  for (std::size_t at = 0; element.has_padding && at < copy.size(); at += element.size) {
    element.clear_padding(copy.data() + at);
  }
  handle = heap_.intern(copy);
  return absl::OkStatus();
}

absl::Status check_local(const ValueLayout& layout, const std::string& values,
                         const std::string& local) {
  if (!layout.has_handles) return absl::OkStatus();
  Heap trial;
  std::string copy = values;
  return Adoption(trial, bytes_of(local)).adopt(layout, writable_bytes_of(copy));
}

}  // namespace holm::ecs
