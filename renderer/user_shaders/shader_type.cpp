#include "user_shaders/shader_type.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "gpu/pipelines.hpp"

namespace {

/// How a shader has a field: as `count` scalars or vectors, each in a slot.
struct ParameterLayout {
  const holm::Shape* scalar;
  std::uint32_t width = 1;
  std::uint32_t count = 1;
  bool is_array = false;

  [[nodiscard]] std::string glsl_type() const {
    const holm::Kind kind = scalar->kind;
    const bool is_float = kind == holm::Kind::kF32 || kind == holm::Kind::kF64;
    const std::string name = is_float ? "float" : kind == holm::Kind::kBool ? "bool" : "int";
    return width == 1 ? name : name.substr(0, is_float ? 0 : 1) + "vec" + std::to_string(width);
  }
};

bool is_scalar(const holm::Shape& shape) { return shape.kind <= holm::Kind::kEnum; }

/// Empty for a field that GLSL has no type for.
std::optional<ParameterLayout> layout_of(const holm::Shape& shape) {
  if (is_scalar(shape)) return ParameterLayout{&shape};
  if (shape.kind != holm::Kind::kArray) return std::nullopt;
  if (is_scalar(*shape.element) && shape.count >= 2 && shape.count <= 4) {
    return ParameterLayout{shape.element, shape.count};
  }
  const std::optional<ParameterLayout> element = layout_of(*shape.element);
  if (!element || element->is_array) return std::nullopt;
  return ParameterLayout{element->scalar, element->width, shape.count, true};
}

float number_of(holm::Value value) {
  if (value.shape().kind == holm::Kind::kBool) return value.as_bool() ? 1 : 0;
  if (value.shape().kind == holm::Kind::kEnum) return static_cast<float>(value.as_integer());
  return static_cast<float>(value.as_number());
}

}  // namespace

ShaderType::ShaderType(const holm::Type& type, std::string_view attribute)
    : name(type.name),
      file(type.attribute(attribute).value_or("")),
      is_screen(attribute == "screen_shader"),
      shape_(type.shape) {
  std::string members;
  std::string reads;
  std::uint32_t images = 0;
  for (const holm::Field& field : shape_->fields) {
    const std::string field_name(field.name);
    if (field.shape->kind == holm::Kind::kString) {
      declarations += "layout(binding = " + std::to_string(gpu::kFirstGameMap + images++) +
                      ") uniform sampler2D " + field_name + "; ";
    }
    const std::optional<ParameterLayout> layout = layout_of(*field.shape);
    if (!layout) continue;
    const auto element = [&](std::uint32_t index) {
      return field_name + (layout->is_array ? "[" + std::to_string(index) + "]" : "");
    };
    members += layout->glsl_type() + " " + element(layout->count) + "; ";
    for (std::uint32_t i = 0; i < layout->count && slot_count_ <= kMaxSlots; ++i) {
      reads += "params." + element(i) + " = " + layout->glsl_type() + "(instance_data[first + " +
               std::to_string(slot_count_++) + "]); ";
    }
  }
  if (images > kMaxImages || slot_count_ > kMaxSlots) {
    throw std::invalid_argument(name + " has too many fields for a shader, which takes 4 images " +
                                "and 256 numbers or vectors");
  }
  if (!members.empty()) declarations += "struct { " + members + "} params; ";
  declarations += "void read_parameters(uint first) { " + reads + "}\n";
}

void ShaderType::read(holm::Value value, std::vector<ShaderSlot>& slots,
                      std::vector<std::string>& images) const {
  images.clear();
  for (const holm::Field& field : shape_->fields) {
    if (field.shape->kind == holm::Kind::kString) images.emplace_back(value[field].as_text());
    const std::optional<ParameterLayout> layout = layout_of(*field.shape);
    for (std::uint32_t i = 0; layout && i < layout->count; ++i) {
      const holm::Value element = layout->is_array ? value[field].at(i) : value[field];
      ShaderSlot& slot = slots.emplace_back();
      for (std::uint32_t k = 0; k < layout->width; ++k) {
        slot[k] = number_of(layout->width == 1 ? element : element.at(k));
      }
    }
  }
}

ShaderTypes::ShaderTypes(const holm::Plugin& plugin) {
  for (const holm::Type* type : plugin.components_with("shader")) {
    materials.emplace_back(*type, "shader");
  }
  for (const holm::Type* type : plugin.types_with("screen_shader")) {
    if (type->role == holm::Role::kComponent) screens.emplace_back(*type, "screen_shader");
    if (type->role == holm::Role::kResource) screen_resources.emplace_back(*type, "screen_shader");
  }
}

void ShaderTypes::add_terms(holm::SystemOptions& options) const {
  for (const ShaderType& type : materials) options.queries.push_back(holm::Terms().read(type.name));
  for (const ShaderType& type : screens) {
    options.queries.push_back(holm::Terms().read(type.name).without("renderer.Hidden"));
  }
  for (const ShaderType& type : screen_resources) options.resources.push_back({type.name});
}

std::pair<const ShaderType*, const holm::UntypedQuery*> ShaderTypes::material_of(
    holm::Entity entity, std::span<const holm::UntypedQuery> queries) const {
  for (std::size_t i = 0; i < materials.size(); ++i) {
    if (queries[i].contains(entity)) return {&materials[i], &queries[i]};
  }
  return {};
}

std::vector<ShaderValues> ShaderTypes::screen_values(std::span<const holm::UntypedQuery> queries,
                                                     holm::UntypedResources resources) const {
  std::vector<ShaderValues> all;
  const auto add = [&](const ShaderType& type, holm::Value value) {
    if (!all.empty() && all.back().type == &type) return;
    ShaderValues& values = all.emplace_back(ShaderValues{&type});
    type.read(value, values.slots, values.images);
  };
  for (std::size_t i = 0; i < screens.size(); ++i) {
    queries[materials.size() + i].each([&](holm::Row row) { add(screens[i], row[0]); });
  }
  for (std::size_t i = 0; i < screen_resources.size(); ++i) add(screen_resources[i], resources[i]);
  std::ranges::sort(all, {}, [](const ShaderValues& each) { return each.type->name; });
  return all;
}
