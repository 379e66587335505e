#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "holm/data/detail/heap.hpp"

namespace holm {
namespace detail {

/// Prints each name once, with the nearest of `known`. Any thread may call it.
void report_unknown_name(std::string_view name, std::span<const std::string_view> known);

}  // namespace detail

/// Any number of values in a component, resource or event. It is replaced whole, never changed in
/// place, and copying one copies no elements. It lasts as long as a String does.
template <class T>
class List {
 public:
  using value_type = T;

  constexpr List() = default;
  List(std::initializer_list<T> values) : handle_(store(values)) {}

  /// From a span, a vector or any other container whose elements convert to T.
  template <class Container>
    requires requires(const Container& values) {
      { *values.begin() } -> std::convertible_to<T>;
      values.size();
    }
  List(const Container& values) : handle_(store(values)) {}

  [[nodiscard]] std::span<const T> view() const { return {data(), size()}; }
  [[nodiscard]] std::vector<T> to_vector() const { return std::vector<T>(begin(), end()); }

  [[nodiscard]] std::size_t size() const { return handle_.size / sizeof(T); }
  [[nodiscard]] bool empty() const { return handle_.size == 0; }
  [[nodiscard]] const T* data() const {
    return empty() ? nullptr : reinterpret_cast<const T*>(detail::resolve(handle_));
  }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  const T& operator[](std::size_t index) const { return data()[index]; }
  [[nodiscard]] const T& front() const { return data()[0]; }
  [[nodiscard]] const T& back() const { return data()[size() - 1]; }

  /// In a list of structs that have a field `name`: the first of that name, or null.
  [[nodiscard]] const T* find(std::string_view name) const {
    for (const T& element : *this) {
      if (element.name == name) return &element;
    }
    return nullptr;
  }
  /// Likewise by a field `id`, which records have.
  [[nodiscard]] const T* find_id(std::string_view id) const {
    for (const T& element : *this) {
      if (element.id == id) return &element;
    }
    return nullptr;
  }
  /// By name and by value, and the default of T if there is none, which is reported once.
  template <std::convertible_to<std::string_view> Text>
  T operator[](const Text& name) const {
    if (const T* found = find(name)) return *found;
    std::vector<std::string_view> known;
    known.reserve(size());
    for (const T& element : *this) known.emplace_back(element.name);
    detail::report_unknown_name(name, known);
    return T();
  }

  friend bool operator==(const List& left, const List& right) {
    if (left.size() != right.size()) return false;
    for (std::size_t i = 0; i < left.size(); ++i) {
      if (!(left[i] == right[i])) return false;
    }
    return true;
  }

 private:
  template <class Container>
  static layout::Handle store(const Container& values) {
    const detail::Allocation allocation = detail::allocate(values.size() * sizeof(T));
    T* next = reinterpret_cast<T*>(allocation.bytes);
    for (const auto& value : values) ::new (next++) T(value);
    return allocation.handle;
  }

  layout::Handle handle_;
};

}  // namespace holm
