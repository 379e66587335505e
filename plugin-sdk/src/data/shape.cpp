#include "data/shape.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "data/packing.hpp"
#include "data/registry.hpp"
#include "data/type_names.hpp"
#include "holm/v1/plugin.pb.h"

namespace holm::detail {
namespace {

static_assert(static_cast<int>(Kind::kBool) == v1::KIND_BOOL &&
              static_cast<int>(Kind::kList) == v1::KIND_LIST &&
              static_cast<int>(Role::kOptions) == v1::ROLE_OPTIONS);

template <class Message>
void add_attributes(const Shape& shape, std::string_view field, Message& message) {
  for (const Attribute& attribute : attributes_of(shape, field)) {
    v1::Attribute& added = *message.add_attributes();
    added.set_name(std::string(attribute.name));
    added.set_value(std::string(attribute.value));
  }
}

template <class Message>
void add_former_names(const Shape& shape, std::string_view member, Message& message) {
  for (const std::string_view name : former_names_of(shape, member)) {
    message.add_former_names(std::string(name));
  }
}

/// A macro may list the fields in any order.
std::vector<Field> fields_by_offset(const Shape& shape) {
  std::vector<Field> fields(shape.fields.begin(), shape.fields.end());
  std::sort(fields.begin(), fields.end(),
            [](const Field& left, const Field& right) { return left.offset < right.offset; });
  return fields;
}

/// A default of all zeros is left out.
void describe_struct_default(const Shape& shape, v1::Shape& message) {
  ValueStorage storage(shape.size);
  if (!make_default(shape, storage.data())) return;
  v1::Values values;
  values.set_data(pack_value(shape, storage.data(), *values.mutable_heap()));
  if (values.data().find_first_not_of('\0') != std::string::npos)
    *message.mutable_default_value() = std::move(values);
}

/// Without `names`, just the layout.
void describe_shape(const Shape& shape, const TypeNames* names, v1::Shape& message) {
  message.set_kind(static_cast<v1::Kind>(shape.kind));
  message.set_size(shape.size);
  message.set_count(shape.count);
  if (names != nullptr && !shape.name.empty()) message.set_name(names->of(shape));
  if (shape.element != nullptr) describe_shape(*shape.element, names, *message.mutable_element());
  for (const Field& field : fields_by_offset(shape)) {
    v1::Field& added = *message.add_fields();
    added.set_name(std::string(field.name));
    added.set_offset(field.offset);
    describe_shape(*field.shape, names, *added.mutable_shape());
    if (names == nullptr) continue;
    add_attributes(shape, field.name, added);
    add_former_names(shape, field.name, added);
  }
  if (names != nullptr) describe_struct_default(shape, message);
  for (const Enumerator& enumerator : shape.enumerators) {
    v1::Enumerator& added = *message.add_enumerators();
    added.set_name(std::string(enumerator.name));
    added.set_value(enumerator.value);
    if (names != nullptr) add_former_names(shape, enumerator.name, added);
  }
}

void describe_default(const TypeEntry& type, v1::Values& values) {
  ValueStorage storage(type.shape->size);
  type.make_default(storage.data());
  values.set_data(pack_value(*type.shape, storage.data(), *values.mutable_heap()));
}

}  // namespace

void describe_layout(const Shape& shape, v1::Shape& message) {
  describe_shape(shape, nullptr, message);
}

void describe_state(std::string_view package, const Shape& shape, v1::Type& message) {
  const TypeNames names(package, &shape);
  message.set_name(names.of(shape));
  message.set_role(v1::ROLE_MESSAGE);
  describe_shape(shape, &names, *message.mutable_shape());
  message.mutable_shape()->clear_name();
  message.set_allocated_default_value(message.mutable_shape()->release_default_value());
}

void describe_types(std::string_view package, const TypeNames& names, v1::Hello& hello) {
  std::map<std::string, const TypeEntry*> by_name;
  for (const TypeEntry* type : registered_types()) by_name[names.of(*type->shape)] = type;

  for (const auto& [name, type] : by_name) {
    const bool own = name.starts_with(std::string(package) + ".");
    v1::Type& message = own ? *hello.add_types() : *hello.add_imports();
    message.set_name(name);
    // A plain struct is a type only as the saved state, for the sake of its migrate hook.
    message.set_role(type->role == Role::kNone ? v1::ROLE_MESSAGE
                                               : static_cast<v1::Role>(type->role));
    describe_shape(*type->shape, &names, *message.mutable_shape());
    message.mutable_shape()->clear_name();
    message.mutable_shape()->clear_default_value();
    if (!own) continue;
    if (type->shape->size > 0) describe_default(*type, *message.mutable_default_value());
    message.set_transient(is_transient(*type->shape));
    add_attributes(*type->shape, "", message);
    add_former_names(*type->shape, "", message);
    for (std::string& former : *message.mutable_former_names()) {
      if (former.find('.') == std::string::npos) former.insert(0, std::string(package) + ".");
    }
  }
}

}  // namespace holm::detail
