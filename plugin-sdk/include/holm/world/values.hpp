#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "holm/data/type.hpp"
#include "holm/world/value.hpp"

namespace holm {

/// Values of a type that is known only at run time: arguments and answers. It owns them, but their
/// strings and lists last only as long as any holm::String does.
class Values {
 public:
  /// None, of no type.
  Values() = default;
  /// `count` times the default of `type`, which is one of Plugin::types().
  explicit Values(const Type& type, std::size_t count = 1);

  /// Null if it has none.
  [[nodiscard]] const Type* type() const { return type_; }
  [[nodiscard]] std::size_t size() const { return count_; }

  /// Throws std::out_of_range past the last.
  Value operator[](std::size_t index) { return at(index, true); }
  Value operator[](std::size_t index) const { return at(index, false); }

  /// As laid out in shared memory, padding and handles included.
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  friend class UntypedAsk;
  friend class UntypedEvents;
  [[nodiscard]] Value at(std::size_t index, bool writable) const;

  const Type* type_ = nullptr;
  std::size_t count_ = 0;
  std::vector<std::byte> bytes_;
};

}  // namespace holm
