#include "holm/world/value.hpp"

#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>

#include "holm/data/detail/heap.hpp"
#include "holm/data/string.hpp"

namespace holm {
namespace {

template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
void store(std::byte* to, const T& value) {
  std::memcpy(to, &value, sizeof(T));
}

bool is_integer(Kind kind) { return kind >= Kind::kI8 && kind <= Kind::kU64; }
bool is_float(Kind kind) { return kind == Kind::kF32 || kind == Kind::kF64; }

bool is_signed(const Shape& shape) {
  return (shape.kind == Kind::kEnum ? shape.element->kind : shape.kind) <= Kind::kI64;
}

/// What an integer or enum reads as after the low bytes of `bits` are stored in it.
std::int64_t narrow(const Shape& shape, std::uint64_t bits) {
  const unsigned spare = 64 - (8 * shape.size);
  return is_signed(shape) ? static_cast<std::int64_t>(bits << spare) >> spare
                          : static_cast<std::int64_t>((bits << spare) >> spare);
}

}  // namespace

const Shape& Value::shape() const {
  if (data_ == nullptr) {
    throw std::logic_error("the value is absent: the entity lacks it, or its term is a filter");
  }
  return *shape_;
}

std::span<const std::byte> Value::bytes() const { return {data_, shape().size}; }

Value Value::operator[](std::string_view field_name) const {
  expect(shape().kind == Kind::kStruct, "a struct");
  if (const Field* field = shape_->field(field_name)) return (*this)[*field];
  std::string message = "no field \"" + std::string(field_name) + "\"; the value has:";
  for (const Field& field : shape_->fields) message.append(" ").append(field.name);
  throw std::logic_error(message);
}

Value Value::operator[](const Field& field) const {
  expect(shape().kind == Kind::kStruct && field.offset + field.shape->size <= shape_->size,
         "the struct that has this field");
  return {*field.shape, data_ + field.offset, writable_};
}

std::size_t Value::size() const {
  if (shape().kind == Kind::kArray) return shape_->count;
  expect(shape_->kind == Kind::kList, "an array or list");
  return load<layout::Handle>(data_).size / shape_->element->size;
}

Value Value::at(std::size_t index) const {
  if (index >= size()) {
    throw std::out_of_range("no element " + std::to_string(index) + " among " +
                            std::to_string(size()));
  }
  const Shape& element = *shape_->element;
  if (shape_->kind == Kind::kArray) return {element, data_ + (index * element.size), writable_};
  auto* elements = const_cast<std::byte*>(detail::resolve(load<layout::Handle>(data_)));
  return {element, elements + (index * element.size), false};
}

bool Value::as_bool() const {
  expect(shape().kind == Kind::kBool, "a bool");
  return *data_ != std::byte{0};
}

std::int64_t Value::as_integer() const {
  expect(is_integer(shape().kind) || shape_->kind == Kind::kEnum, "an integer or enum");
  std::uint64_t bits = 0;
  std::memcpy(&bits, data_, shape_->size);
  return narrow(*shape_, bits);
}

double Value::as_number() const {
  expect(is_float(shape().kind) || is_integer(shape_->kind), "a number");
  if (shape_->kind == Kind::kF32) return load<float>(data_);
  if (shape_->kind == Kind::kF64) return load<double>(data_);
  if (shape_->kind == Kind::kU64) return static_cast<double>(load<std::uint64_t>(data_));
  return static_cast<double>(as_integer());
}

Entity Value::as_entity() const {
  expect(shape().kind == Kind::kEntity, "an entity");
  return load<Entity>(data_);
}

std::string_view Value::as_text() const {
  if (shape().kind == Kind::kString) return load<String>(data_).view();
  expect(shape_->kind == Kind::kEnum, "a string or enum");
  const std::int64_t value = as_integer();
  for (const Enumerator& enumerator : shape_->enumerators) {
    if (enumerator.value == value) return enumerator.name;
  }
  return {};
}

void Value::set_bool(bool value) const {
  expect(shape().kind == Kind::kBool, "a bool");
  expect_writable();
  store(data_, value);
}

void Value::set_integer(std::int64_t value) const {
  expect(is_integer(shape().kind) || shape_->kind == Kind::kEnum, "an integer or enum");
  expect_writable();
  if (narrow(*shape_, static_cast<std::uint64_t>(value)) != value) {
    throw std::out_of_range(std::to_string(value) + " does not fit the field");
  }
  std::memcpy(data_, &value, shape_->size);
}

void Value::set_number(double value) const {
  expect(is_float(shape().kind) || is_integer(shape_->kind), "a number");
  expect_writable();
  const bool whole = std::trunc(value) == value;
  if (shape_->kind == Kind::kF32) {
    store(data_, static_cast<float>(value));
  } else if (shape_->kind == Kind::kF64) {
    store(data_, value);
  } else if (shape_->kind == Kind::kU64 && whole && value >= 0 && value < 0x1p64) {
    store(data_, static_cast<std::uint64_t>(value));
  } else if (shape_->kind != Kind::kU64 && whole && value >= -0x1p63 && value < 0x1p63) {
    set_integer(static_cast<std::int64_t>(value));
  } else {
    throw std::out_of_range(std::to_string(value) + " does not fit the field");
  }
}

void Value::set_entity(Entity value) const {
  expect(shape().kind == Kind::kEntity, "an entity");
  expect_writable();
  store(data_, value);
}

void Value::set_text(std::string_view value) const {
  expect(shape().kind == Kind::kString || shape_->kind == Kind::kEnum, "a string or enum");
  expect_writable();
  if (shape_->kind == Kind::kString) {
    store(data_, String(value));
    return;
  }
  for (const Enumerator& enumerator : shape_->enumerators) {
    if (enumerator.name == value) {
      set_integer(enumerator.value);
      return;
    }
  }
  throw std::logic_error(std::string(shape_->name) + " has no value \"" + std::string(value) +
                         "\"");
}

void Value::set_bytes(std::span<const std::byte> value) const {
  expect(shape().kind <= Kind::kEnum && shape_->size == value.size(), "a number of that size");
  expect_writable();
  std::memcpy(data_, value.data(), value.size());
}

std::byte* Value::replace_list(std::size_t count) const {
  expect(shape().kind == Kind::kList, "a list");
  expect_writable();
  // A larger count is refused whatever the element, and could overflow the product.
  const std::size_t size = count > layout::kMaxHandleSize ? count : count * shape_->element->size;
  const detail::Allocation allocation = detail::allocate(size);
  std::memset(allocation.bytes, 0, size);
  store(data_, allocation.handle);
  return allocation.bytes;
}

void Value::expect(bool handled, const char* wanted) const {
  if (handled) return;
  static constexpr const char* kKinds[] = {
      "",        "a bool",    "an i8",    "an i16",   "an i32",   "an i64",
      "a u8",    "a u16",     "a u32",    "a u64",    "an f32",   "an f64",
      "an enum", "an entity", "an array", "a struct", "a string", "a list"};
  throw std::logic_error(std::string("the value is ") + kKinds[static_cast<int>(shape_->kind)] +
                         ", not " + wanted);
}

void Value::expect_writable() const {
  if (!writable_) {
    throw std::logic_error("the value is read-only: its term only reads, or it is in a list");
  }
}

}  // namespace holm
