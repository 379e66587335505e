#include "kernel/world/storage/heap.hpp"

#include <algorithm>
#include <bit>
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

// A look-up costs more than another copy of a few bytes.
bool is_worth_sharing(Handle handle) { return handle.size > 32; }

Translations::key_type key_of(Handle handle, const ValueLayout* rewritten) {
  return {std::bit_cast<std::uint64_t>(handle), rewritten};
}

Bytes read_local(Bytes local, Handle handle) {
  const bool fits = layout::offset_of(handle) + handle.size <= local.size();
  return layout::is_local(handle) && fits ? local.subspan(layout::offset_of(handle), handle.size)
                                          : Bytes();
}

absl::Status check_target(const ValueLayout& element, Handle handle, Bytes target) {
  if (target.empty() || handle.size % element.size != 0) {
    return absl::InvalidArgumentError("a string or list whose handle points at nothing");
  }
  if (handle.size <= layout::kMaxHandleSize) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "a string or list of ", handle.size, " bytes; the limit is ", layout::kMaxHandleSize));
}

// Lists can overlap, so a few bytes can stand for any amount of work.
bool is_too_much_work(std::uint64_t visited, Bytes local) {
  return visited > layout::kOutboxSize + (2 * local.size());
}

absl::Status too_many_strings() {
  return absl::ResourceExhaustedError("too many strings and lists; the limit is 4 GiB in all");
}

class LocalCheck {
 public:
  explicit LocalCheck(Bytes local) : local_(local) {}

  absl::Status check(const ValueLayout& layout, Bytes values) {
    absl::Status status;
    for_each_handle(layout, values.size(), [&](const ValueLayout& element, std::size_t offset) {
      if (status.ok()) status = check_handle(element, load<Handle>(&values[offset]));
    });
    return status;
  }

 private:
  absl::Status check_handle(const ValueLayout& element, Handle handle) {
    if (handle.size == 0) return absl::OkStatus();
    const Bytes target = read_local(local_, handle);
    if (absl::Status status = check_target(element, handle, target); !status.ok()) return status;
    if (is_worth_sharing(handle) || element.has_handles) {
      if (!known_.try_emplace(key_of(handle, element.has_handles ? &element : nullptr)).second)
        return absl::OkStatus();
      if (is_too_much_work(visited_ += handle.size, local_)) return too_many_strings();
    }
    return check(element, target);
  }

  Bytes local_;
  Translations known_;
  std::uint64_t visited_ = 0;
};

}  // namespace

void Heap::visit(const ValueLayout& layout, Bytes values,
                 const std::function<void(Handle)>& visitor) const {
  for_each_handle(layout, values.size(), [&](const ValueLayout& element, std::size_t offset) {
    const auto handle = load<Handle>(values.data() + offset);
    if (handle.size == 0) return;
    visitor(handle);
    if (element.has_handles) visit(element, read(handle), visitor);
  });
}

std::uint64_t Heap::mark(const ValueLayout& layout, Bytes values) {
  std::uint64_t size = 0;
  scanned_ += values.size();
  for_each_handle(layout, values.size(), [&](const ValueLayout& element, std::size_t offset) {
    const auto handle = load<Handle>(values.data() + offset);
    if (handle.size == 0) return;
    if (blobs_.mark(handle)) size += handle.size;
    if (element.has_handles) size += mark(element, read(handle));
  });
  return size;
}

// The next one comes when as much is new as it will have to look at, so each new byte bears a fixed
// cost.
void Heap::sweep() {
  blobs_.sweep();
  sweep_at_ = used() + std::clamp(std::max(used(), std::exchange(scanned_, 0) / 4), kLeastSweep,
                                  kMaxSize / 8);
}

void Heap::make_local(const ValueLayout& layout, std::span<std::byte> values,
                      std::string& local) const {
  Localization(*this, local).localize(layout, values);
}

void Localization::localize(const ValueLayout& layout, std::span<std::byte> values) {
  rename_entities(layout, values, rename_);
  for_each_handle(layout, values.size(), [&](const ValueLayout& element, std::size_t offset) {
    store(&values[offset], localize_handle(element, load<Handle>(&values[offset])));
  });
}

Handle Localization::localize_handle(const ValueLayout& element, Handle handle) {
  const bool plain = !element.has_handles && !(rename_ && element.has_entities);
  const bool is_shared = !plain || is_worth_sharing(handle);
  const auto key = key_of(handle, plain ? nullptr : &element);
  if (const auto known = is_shared ? known_.find(key) : known_.end(); known != known_.end())
    return known->second;

  Bytes bytes = heap_.read(handle);
  if (bytes.empty()) return {};
  std::vector<std::byte> copy;
  if (!plain) {
    copy.assign(bytes.begin(), bytes.end());
    localize(element, copy);
    bytes = copy;
  }
  const Handle local = layout::local_handle(local_.size(), handle.size);
  local_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  local_.resize(layout::padded(local_.size()));
  if (is_shared) known_.emplace(key, local);
  return local;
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
  const Bytes bytes = local ? read_local(local_, handle) : heap_.read(handle);
  if (absl::Status status = check_target(element, handle, bytes); !status.ok()) return status;

  const bool plain =
      !element.has_handles && !element.has_padding && !(rename_ && element.has_entities);
  if (plain && !local) return absl::OkStatus();
  const bool is_shared = element.has_handles || is_worth_sharing(handle);
  const auto key = key_of(handle, plain ? nullptr : &element);
  if (const auto known = is_shared ? known_.find(key) : known_.end(); known != known_.end()) {
    handle = known->second;
    return absl::OkStatus();
  }
  if (is_shared) visited_ += handle.size;
  if (is_too_much_work(visited_, local_) || !heap_.has_room(handle.size)) return too_many_strings();

  std::vector<std::byte> copy;
  if (!plain) {
    copy.assign(bytes.begin(), bytes.end());
    if (auto status = adopt(element, copy); !status.ok()) return status;
    for (std::size_t at = 0; element.has_padding && at < copy.size(); at += element.size) {
      element.clear_padding(copy.data() + at);
    }
  }
  handle = heap_.intern(plain ? bytes : copy);
  if (is_shared) known_.emplace(key, handle);
  return absl::OkStatus();
}

std::string default_of(const Shape& shape, Heap& heap) {
  std::string value = shape.default_value;
  if (shape.kind == Kind::kArray) {
    const std::string element = default_of(shape.element[0], heap);
    for (value.clear(); value.size() < shape.size;) value += element;
    return value;
  }
  value.resize(shape.size);
  // The registry has checked this default.
  Adoption(heap, bytes_of(shape.default_heap))
      .adopt(ValueLayout(shape), writable_bytes_of(value))
      .IgnoreError();
  return value;
}

absl::Status check_local(const ValueLayout& layout, const std::string& values,
                         const std::string& local) {
  return LocalCheck(bytes_of(local)).check(layout, bytes_of(values));
}

}  // namespace holm::ecs
