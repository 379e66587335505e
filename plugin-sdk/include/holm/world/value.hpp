#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "holm/data/entity.hpp"
#include "holm/data/type.hpp"

namespace holm {

/// Refers to a component, or a part of one, whose type is known only at run time. It expires when
/// the run ends.
///
/// A method throws std::logic_error if the value is absent, is of a kind that it does not handle,
/// or is read-only and would be changed.
class Value {
 public:
  /// Absent.
  Value() = default;
  Value(const Shape& shape, std::byte* data, bool writable)
      : shape_(&shape), data_(data), writable_(writable) {}

  /// False for an optional term that the entity lacks.
  explicit operator bool() const { return data_ != nullptr; }

  [[nodiscard]] const Shape& shape() const;
  [[nodiscard]] bool writable() const { return writable_; }
  /// As laid out in shared memory, padding and handles included.
  [[nodiscard]] std::span<const std::byte> bytes() const;

  /// A field of a struct. A Field from shape() saves the search by name.
  Value operator[](std::string_view field_name) const;
  Value operator[](const Field& field) const;

  /// The number of elements of an array or list, and one of them. Those of a list are read-only.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Value at(std::size_t index) const;

  [[nodiscard]] bool as_bool() const;
  /// An integer or enum. A u64 above the range of the result gives its two's complement.
  [[nodiscard]] std::int64_t as_integer() const;
  /// A float or an integer.
  [[nodiscard]] double as_number() const;
  [[nodiscard]] Entity as_entity() const;
  /// A string, or the name of an enum's value, which is empty if it has none.
  [[nodiscard]] std::string_view as_text() const;

  // Each takes the kinds that its getter gives, and throws on a value that the field cannot hold.
  void set_bool(bool value) const;
  void set_integer(std::int64_t value) const;
  void set_number(double value) const;
  void set_entity(Entity value) const;
  void set_text(std::string_view value) const;
  /// A bool, a number or an enum, from as many bytes as bytes() gives.
  void set_bytes(std::span<const std::byte> value) const;

  /// Replaces a list by one of `count` zeroed elements, and calls init(index, element) for each.
  template <class Init>
  void set_list(std::size_t count, Init&& init) const {
    std::byte* elements = replace_list(count);
    const Shape& element = *shape_->element;
    for (std::size_t i = 0; i < count; ++i) {
      init(i, Value(element, elements + (i * element.size), true));
    }
  }

 private:
  [[nodiscard]] std::byte* replace_list(std::size_t count) const;
  void expect(bool handled, const char* wanted) const;
  void expect_writable() const;

  const Shape* shape_ = nullptr;
  std::byte* data_ = nullptr;
  bool writable_ = false;
};

}  // namespace holm
