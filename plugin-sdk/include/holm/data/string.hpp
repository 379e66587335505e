#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>

#include "holm/data/detail/heap.hpp"

namespace holm {

/// UTF-8 text in a component, resource or event. It is replaced whole, never changed in place, and
/// copying one copies no text.
///
/// A String that a run read or made is valid until that run ends; keep a std::string for longer.
/// One made in HOLM_PLUGIN's block or before it is valid for the life of the process. One made on a
/// thread of your own, or in a backend, is for posts: it is valid until that thread has posted and
/// then makes another.
class String {
 public:
  constexpr String() = default;

  template <std::convertible_to<std::string_view> Text>
  String(const Text& text) : handle_(store(text)) {}

  /// The text has no terminator.
  [[nodiscard]] std::string_view view() const {
    if (empty()) return "";
    return {reinterpret_cast<const char*>(detail::resolve(handle_)), handle_.size};
  }
  operator std::string_view() const { return view(); }
  [[nodiscard]] std::string str() const { return std::string(view()); }

  /// In bytes.
  [[nodiscard]] std::size_t size() const { return handle_.size; }
  [[nodiscard]] bool empty() const { return handle_.size == 0; }
  [[nodiscard]] const char* data() const { return view().data(); }
  [[nodiscard]] const char* begin() const { return data(); }
  [[nodiscard]] const char* end() const { return data() + size(); }

  template <std::convertible_to<std::string_view> Text>
  friend bool operator==(const String& left, const Text& right) {
    return left.view() == std::string_view(right);
  }
  template <std::convertible_to<std::string_view> Text>
  friend std::strong_ordering operator<=>(const String& left, const Text& right) {
    return left.view() <=> std::string_view(right);
  }
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                                      const String& text) {
    return stream << text.view();
  }

 private:
  static layout::Handle store(std::string_view text);

  layout::Handle handle_;
};

}  // namespace holm
