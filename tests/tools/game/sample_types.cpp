#include "tests/tools/game/sample_types.hpp"

#include <algorithm>

#include "holm/layout/handle.hpp"

namespace holm::tools {
namespace {

v1::Shape shape(v1::Kind kind, std::uint32_t size, const v1::Shape* element = nullptr) {
  v1::Shape result;
  result.set_kind(kind);
  result.set_size(size);
  if (element != nullptr) *result.mutable_element() = *element;
  if (kind == v1::KIND_ARRAY) result.set_count(size / element->size());
  return result;
}

// Every field starts at a multiple of 8.
v1::Shape record(const std::vector<std::pair<std::string, v1::Shape>>& fields) {
  v1::Shape result = shape(v1::KIND_STRUCT, 0);
  for (const auto& [name, field_shape] : fields) {
    v1::Field& field = *result.add_fields();
    field.set_name(name);
    field.set_offset(result.size());
    *field.mutable_shape() = field_shape;
    result.set_size(result.size() + ((field_shape.size() + 7) / 8 * 8));
  }
  return result;
}

v1::Type type(const std::string& name, const v1::Shape& layout,
              v1::Role role = v1::ROLE_COMPONENT) {
  v1::Type result;
  result.set_name(name);
  result.set_role(role);
  *result.mutable_shape() = layout;
  return result;
}

std::vector<v1::Type> catalogue() {
  const v1::Shape i8 = shape(v1::KIND_I8, 1);
  const v1::Shape f32 = shape(v1::KIND_F32, 4);
  const v1::Shape text = shape(v1::KIND_STRING, 8);
  const v1::Shape entity = shape(v1::KIND_ENTITY, 8);
  const v1::Shape item = record({{"name", text}, {"owner", entity}});
  v1::Shape mood = shape(v1::KIND_ENUM, 1, &i8);
  v1::Enumerator& sad = *mood.add_enumerators();
  sad.set_name("gloomy");
  sad.set_value(-1);

  v1::Type named = type("a.Named", record({{"name", text}, {"level", i8}}));
  named.mutable_default_value()->set_data(bytes_of(layout::local_handle(8, 6)) +
                                          bytes_of(std::uint64_t{3}));
  named.mutable_default_value()->set_heap("--------nobody");
  return {
      type("a.Position", record({{"x", f32}, {"y", f32}})),
      type("a.Numbers", record({{"i8", i8},
                                {"i16", shape(v1::KIND_I16, 2)},
                                {"i32", shape(v1::KIND_I32, 4)},
                                {"i64", shape(v1::KIND_I64, 8)},
                                {"u8", shape(v1::KIND_U8, 1)},
                                {"u16", shape(v1::KIND_U16, 2)},
                                {"u32", shape(v1::KIND_U32, 4)},
                                {"u64", shape(v1::KIND_U64, 8)},
                                {"f32", f32},
                                {"f64", shape(v1::KIND_F64, 8)}})),
      type("a.Rest", record({{"flag", shape(v1::KIND_BOOL, 1)},
                             {"mood", mood},
                             {"target", entity},
                             {"pair", shape(v1::KIND_ARRAY, 8, &f32)},
                             {"items", shape(v1::KIND_LIST, 8, &item)}})),
      named,
      type("a.Tag", record({})),
      type("b.Tag", record({})),
      type("a.Score", record({{"points", i8}}), v1::ROLE_RESOURCE),
      type("a.Hit", record({}), v1::ROLE_EVENT),
      type("a.Order", record({{"amount", i8}}), v1::ROLE_MESSAGE),
      type("a.Path", record({{"ends", shape(v1::KIND_ARRAY, 32, &item)}})),
  };
}

}  // namespace

const std::vector<v1::Type>& sample_types() {
  static const std::vector<v1::Type> kTypes = catalogue();
  return kTypes;
}

const v1::Type& sample_type(std::string_view name) {
  return *std::ranges::find(sample_types(), name, &v1::Type::name);
}

}  // namespace holm::tools
