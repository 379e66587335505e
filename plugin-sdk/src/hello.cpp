#include "hello.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "holm/layout/command.hpp"
#include "holm/v1/plugin.pb.h"
#include "registry.hpp"
#include "type_names.hpp"

namespace holm::detail {
namespace {

static_assert(static_cast<int>(Kind::kBool) == v1::KIND_BOOL &&
              static_cast<int>(Kind::kList) == v1::KIND_LIST &&
              static_cast<int>(Role::kEvent) == v1::ROLE_EVENT);

template <class Message>
void add_attributes(const Shape& shape, std::string_view field, Message& message) {
  for (const Attribute& attribute : attributes_of(shape, field)) {
    v1::Attribute& added = *message.add_attributes();
    added.set_name(std::string(attribute.name));
    added.set_value(std::string(attribute.value));
  }
}

/// A macro may list the fields in any order.
std::vector<Field> fields_by_offset(const Shape& shape) {
  std::vector<Field> fields(shape.fields.begin(), shape.fields.end());
  std::sort(fields.begin(), fields.end(),
            [](const Field& left, const Field& right) { return left.offset < right.offset; });
  return fields;
}

void describe_shape(const Shape& shape, const TypeNames& names, v1::Shape& message) {
  message.set_kind(static_cast<v1::Kind>(shape.kind));
  message.set_size(shape.size);
  message.set_count(shape.count);
  if (!shape.name.empty()) message.set_name(names.of(shape));
  if (shape.element != nullptr) describe_shape(*shape.element, names, *message.mutable_element());
  for (const Field& field : fields_by_offset(shape)) {
    v1::Field& added = *message.add_fields();
    added.set_name(std::string(field.name));
    added.set_offset(field.offset);
    describe_shape(*field.shape, names, *added.mutable_shape());
    add_attributes(shape, field.name, added);
  }
  for (const Enumerator& enumerator : shape.enumerators) {
    v1::Enumerator& added = *message.add_enumerators();
    added.set_name(std::string(enumerator.name));
    added.set_value(enumerator.value);
  }
}

/// Copies a value but not its padding, and moves its strings and lists to `heap`.
void copy_value(const Shape& shape, const std::byte* from, char* to, std::string& heap) {
  const auto copy_elements = [&](const std::byte* source, char* target, std::size_t size) {
    for (std::size_t at = 0; at < size; at += shape.element->size) {
      copy_value(*shape.element, source + at, target + at, heap);
    }
  };
  if (shape.kind == Kind::kStruct) {
    for (const Field& field : shape.fields) {
      copy_value(*field.shape, from + field.offset, to + field.offset, heap);
    }
  } else if (shape.kind == Kind::kArray) {
    copy_elements(from, to, shape.size);
  } else if (shape.kind == Kind::kString || shape.kind == Kind::kList) {
    layout::Handle handle;
    std::memcpy(&handle, from, sizeof(handle));
    if (handle.size == 0) return;
    std::string bytes(layout::padded(handle.size), '\0');
    if (shape.kind == Kind::kString) {
      std::memcpy(bytes.data(), resolve(handle), handle.size);
    } else {
      copy_elements(resolve(handle), bytes.data(), handle.size);
    }
    handle = layout::local_handle(heap.size(), handle.size);
    heap += bytes;
    std::memcpy(to, &handle, sizeof(handle));
  } else {
    std::memcpy(to, from, shape.size);
  }
}

void describe_default(const TypeEntry& type, v1::Values& values) {
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::vector<Line> storage((type.shape->size / sizeof(Line)) + 1);
  type.make_default(storage.data());
  values.mutable_data()->assign(type.shape->size, '\0');
  copy_value(*type.shape, reinterpret_cast<const std::byte*>(storage.data()),
             values.mutable_data()->data(), *values.mutable_heap());
}

}  // namespace

void describe_types(std::string_view package, const TypeNames& names, v1::Hello& hello) {
  std::map<std::string, const TypeEntry*> by_name;
  for (const TypeEntry* type : registered_types()) by_name[names.of(*type->shape)] = type;

  for (const auto& [name, type] : by_name) {
    const bool own = name.starts_with(std::string(package) + ".");
    v1::Type& message = own ? *hello.add_types() : *hello.add_imports();
    message.set_name(name);
    message.set_role(static_cast<v1::Role>(type->role));
    describe_shape(*type->shape, names, *message.mutable_shape());
    message.mutable_shape()->clear_name();
    if (!own) continue;
    if (type->shape->size > 0) describe_default(*type, *message.mutable_default_value());
    message.set_transient(is_transient(*type->shape));
    add_attributes(*type->shape, "", message);
  }
}

}  // namespace holm::detail
