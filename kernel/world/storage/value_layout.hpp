// A shape flattened to the runs of bytes that mean something, so that code which walks millions of
// values need not walk a tree for each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "kernel/world/schema.hpp"

namespace holm::ecs {

struct ValueLayout {
  enum class Sort { kIntegers, kBools, kFloats, kDoubles, kEntities, kHandle };

  /// Neighbouring values of one sort, or a single handle.
  struct Run {
    Sort sort;
    std::uint32_t offset;
    std::uint32_t size;
    std::shared_ptr<const ValueLayout> element;  ///< What a handle points to an array of.
  };

  explicit ValueLayout(const Shape& shape);

  /// Whether two values have the same bytes outside padding. The heap keeps one copy of equal
  /// strings and lists, so comparing their handles is enough.
  [[nodiscard]] bool equal(const std::byte* left, const std::byte* right) const;

  void clear_padding(std::byte* value) const;

  std::uint32_t size;
  std::vector<Run> runs;
  bool has_padding = false;
  bool has_handles = false;
  bool has_entities = false;  ///< Also inside lists.
};

template <typename T>
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void store(std::byte* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

/// A bool or an integer. A u64 comes as its two's complement.
std::int64_t load_integer(Kind kind, const std::byte* from);

}  // namespace holm::ecs
