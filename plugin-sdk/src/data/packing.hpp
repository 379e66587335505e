// Copies of values that bring their strings and lists along.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "holm/data/type.hpp"

namespace holm::detail {

/// Storage for one value of a type that is known only at run time.
class ValueStorage {
 public:
  explicit ValueStorage(std::size_t size = 0) : lines_((size / sizeof(Line)) + 1) {}
  [[nodiscard]] void* data() { return lines_.data(); }
  [[nodiscard]] const void* data() const { return lines_.data(); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::vector<Line> lines_;
};

/// A value as messages carry it: with zeros for padding, and its strings and lists added to `heap`.
std::string pack_value(const Shape& shape, const void* value, std::string& heap);

/// The reverse. The strings and lists are made anew, as holm::String would make them. Throws
/// std::runtime_error if `data` or `heap` is too short.
void unpack_value(const Shape& shape, std::string_view data, std::string_view heap, void* value);

/// Copies an array of values, and makes their strings and lists anew.
void clone_values(const Shape& shape, const void* from, void* to, std::size_t count);

}  // namespace holm::detail
