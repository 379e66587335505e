#include "tools/content/shapes.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>

#include "tools/bindings/layouts.hpp"

namespace holm::tools {
namespace {

using Form = content::Shape::Kind;

// A map takes two of the kernel's 16 levels, and a list of effects five.
constexpr std::size_t kDeepest = 10;

v1::Shape plain(v1::Kind kind, std::uint32_t size) {
  v1::Shape shape;
  shape.set_kind(kind);
  shape.set_size(size);
  return shape;
}

v1::Shape number_shape() { return plain(v1::KIND_F64, 8); }
v1::Shape index_shape() { return plain(v1::KIND_I32, 4); }

v1::Shape ref_shape() {
  return struct_shape("content.Ref", {{"id", string_shape()}, {"index", index_shape()}});
}

// As in plugins/content/types.hpp.
v1::Shape effects_shape() {
  const v1::Shape field = struct_shape(
      "content.EffectField",
      {{"name", string_shape()}, {"text", string_shape()}, {"number", number_shape()}});
  return list_shape(
      struct_shape("content.Effect", {{"kind", string_shape()}, {"fields", list_shape(field)}}));
}

std::uint32_t round_up(std::uint32_t size, std::uint32_t step) {
  return (size + step - 1) / step * step;
}

std::string take_identifier(std::string name, std::set<std::string>& taken) {
  std::ranges::replace_if(name, [](char letter) { return !absl::ascii_isalnum(letter); }, '_');
  if (name.empty() || absl::ascii_isdigit(name[0])) name.insert(0, "_");
  while (!taken.insert(name).second) name += '_';
  return name;
}

class ShapeBuilder {
 public:
  Members members(const content::Shape& object, const std::string& owner) {
    Members members;
    above_.push_back(&object);
    for (const content::Field& field : object.fields) {
      members.emplace_back(field.name, shape(*field.shape, owner + "_" + field.name));
    }
    above_.pop_back();
    return members;
  }

 private:
  v1::Shape shape(const content::Shape& schema, const std::string& place) {
    switch (schema.kind) {
      case Form::kBoolean:
        return plain(v1::KIND_BOOL, 1);
      case Form::kInteger:
        return plain(v1::KIND_I64, 8);
      case Form::kNumber:
        return number_shape();
      case Form::kRef:
        return ref_shape();
      case Form::kEffects:
        return effects_shape();
      case Form::kList:
      case Form::kMap:
      case Form::kObject:
        return compound(schema, place);
      default:
        return string_shape();
    }
  }

  // What no layout can hold is a string of JSON.
  v1::Shape compound(const content::Shape& schema, const std::string& place) {
    if (above_.size() >= kDeepest || std::ranges::count(above_, &schema) > 0) return string_shape();
    if (schema.kind == Form::kObject) {
      if (schema.fields.empty()) return string_shape();
      return struct_shape(type_name(place), members(schema, place));
    }
    const bool is_map = schema.kind == Form::kMap;
    const std::size_t levels = above_.size();
    above_.resize(levels + (is_map ? 2 : 1), &schema);
    v1::Shape element = shape(*schema.element, is_map ? place + "_value" : place);
    above_.resize(levels);
    if (!is_map) return list_shape(std::move(element));
    Members entry{{"name", string_shape()}, {"value", element}};
    if (schema.key->kind == Form::kRef) entry.emplace_back("index", index_shape());
    return list_shape(struct_shape(type_name(place), entry));
  }

  std::string type_name(const std::string& place) {
    return "content." + take_identifier(place, names_);
  }

  std::vector<const content::Shape*> above_;
  std::set<std::string> names_;
};

}  // namespace

v1::Shape struct_shape(const std::string& name, const Members& members) {
  v1::Shape shape = plain(v1::KIND_STRUCT, 0);
  shape.set_name(name);
  std::set<std::string> taken;
  std::uint32_t end = 0;
  for (const auto& [member, member_shape] : members) {
    v1::Field& field = *shape.add_fields();
    field.set_name(take_identifier(member, taken));
    field.set_offset(round_up(end, alignment(member_shape)));
    *field.mutable_shape() = member_shape;
    end = field.offset() + member_shape.size();
  }
  shape.set_size(round_up(end, alignment(shape)));
  return shape;
}

v1::Shape list_shape(v1::Shape element) {
  v1::Shape list = plain(v1::KIND_LIST, 8);
  *list.mutable_element() = std::move(element);
  return list;
}

v1::Shape string_shape() { return plain(v1::KIND_STRING, 8); }
v1::Shape entity_shape() { return plain(v1::KIND_ENTITY, 8); }

Members members_of(const content::Shape& object, const std::string& owner) {
  return ShapeBuilder().members(object, owner);
}

Members members_of(const content::conditions::Word& word) {
  using content::conditions::Kind;
  Members members;
  for (const auto& [name, type] : word.parameters) {
    v1::Shape shape = type.collection.empty() ? string_shape() : ref_shape();
    if (type.kind == Kind::kBoolean) shape = plain(v1::KIND_BOOL, 1);
    if (type.kind == Kind::kNumber) shape = type.whole ? plain(v1::KIND_I64, 8) : number_shape();
    members.emplace_back(name, std::move(shape));
  }
  return members;
}

}  // namespace holm::tools
