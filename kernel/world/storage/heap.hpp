// The bytes of strings and lists. Equal contents are kept once, so equal values have equal handles.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "holm/layout/entity.hpp"
#include "holm/layout/handle.hpp"
#include "kernel/world/storage/blob_store.hpp"
#include "kernel/world/storage/value_layout.hpp"

namespace holm::ecs {

using layout::EntityId;

/// Applied to every entity in some values, also inside their lists.
using Renaming = std::function<EntityId(EntityId)>;

class Heap {
 public:
  /// Adoption refuses more.
  static constexpr std::uint64_t kMaxSize = std::uint64_t{4} << 30U;

  Handle intern(Bytes bytes) { return bytes.empty() ? Handle() : blobs_.intern(bytes); }

  /// Empty for a handle that is not in use, so following one from shared memory is always safe.
  [[nodiscard]] Bytes read(Handle handle) const { return blobs_.read(handle); }

  /// Every string and list that `values` refer to, also through lists.
  void visit(const ValueLayout& layout, Bytes values,
             const std::function<void(Handle)>& visitor) const;

  /// Whether enough was added since the last sweep to be worth another.
  [[nodiscard]] bool wants_sweep() const { return used() > sweep_at_; }
  /// Keeps what `values` refer to through the next sweep. Returns the size of all that was not
  /// marked before.
  std::uint64_t mark(const ValueLayout& layout, Bytes values);
  /// Frees all that was not marked since the last sweep.
  void sweep();

  /// A Localization that is used once.
  void make_local(const ValueLayout& layout, std::span<std::byte> values, std::string& local) const;
  /// Whether an adoption of so many bytes is sure to fit.
  [[nodiscard]] bool has_room(std::uint64_t size) const {
    return blobs_.extent() + size <= kMaxSize;
  }

  [[nodiscard]] const os::Segment& segment() const { return blobs_.segment(); }
  [[nodiscard]] std::uint64_t used() const { return blobs_.used(); }

 private:
  static constexpr std::uint64_t kLeastSweep = 64U << 10U;

  BlobStore blobs_;
  std::uint64_t scanned_ = 0;  // The bytes of values that were marked since the last sweep.
  std::uint64_t sweep_at_ = kLeastSweep;
};

/// What became of the strings and lists that have been met, so that one which many values share is
/// dealt with once. A list that is rewritten on the way counts once for each layout of its
/// elements.
using Translations = absl::flat_hash_map<std::pair<std::uint64_t, const ValueLayout*>, Handle>;

/// Lets values out: copies what they refer to onto the end of `local`, and makes their handles
/// local.
class Localization {
 public:
  Localization(const Heap& heap, std::string& local, Renaming rename = nullptr)
      : heap_(heap), local_(local), rename_(std::move(rename)) {}

  void localize(const ValueLayout& layout, std::span<std::byte> values);

 private:
  Handle localize_handle(const ValueLayout& element, Handle handle);

  const Heap& heap_;
  std::string& local_;
  Renaming rename_;
  Translations known_;
};

/// Takes in values from outside: checks each handle, and moves local strings and lists to the heap.
class Adoption {
 public:
  /// `local` is what local handles point into.
  Adoption(Heap& heap, Bytes local, Renaming rename = nullptr)
      : heap_(heap), local_(local), rename_(std::move(rename)) {}

  /// Rewrites `values` in place. `known`, if given, is as long, and holds good handles; a handle
  /// that equals its counterpart there needs no check.
  absl::Status adopt(const ValueLayout& layout, std::span<std::byte> values,
                     const std::byte* known = nullptr);

 private:
  absl::Status adopt_handle(const ValueLayout& element, Handle& handle);

  Heap& heap_;
  Bytes local_;
  Renaming rename_;
  Translations known_;
  std::uint64_t visited_ = 0;
};

inline Bytes bytes_of(const std::string& text) { return std::as_bytes(std::span(text)); }
inline std::span<std::byte> writable_bytes_of(std::string& text) {
  return std::as_writable_bytes(std::span(text));
}

/// A shape's default, with its handles adopted. That of an array is its elements'.
std::string default_of(const Shape& shape, Heap& heap);

/// Whether all the handles in `values` are local ones that `local` has the bytes for.
absl::Status check_local(const ValueLayout& layout, const std::string& values,
                         const std::string& local);

}  // namespace holm::ecs
