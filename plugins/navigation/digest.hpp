#pragma once

#include <cstdint>
#include <span>
#include <string_view>

class Digest {
 public:
  /// The elements have no padding.
  template <class T>
  Digest& add_all(std::span<const T> elements) {
    const std::string_view bytes(reinterpret_cast<const char*>(elements.data()),
                                 elements.size_bytes());
    value_ = (value_ ^ std::hash<std::string_view>()(bytes)) * 0x9E3779B97F4A7C15 + 1;
    return *this;
  }

  template <class... T>
  Digest& add(const T&... values) {
    (add_all(std::span<const T>(&values, 1)), ...);
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};
