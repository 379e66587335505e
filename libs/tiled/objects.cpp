#include "libs/tiled/objects.hpp"

#include <algorithm>

#include "libs/tiled/files.hpp"

namespace holm::tiled {
namespace {

constexpr std::size_t kMaxProperties = 256;
constexpr std::size_t kMaxPoints = 1024;

/// JSON has the members of a class as a plain object, without their types.
void add_members(const Element& value, const std::string& prefix, Properties& found) {
  for (const auto& [key, member] : value.attributes) {
    found.push_back({prefix + key, "", member, value.place()});
  }
  for (const Element& nested : value.children)
    add_members(nested, prefix + nested.name + '.', found);
}

void add_properties(const Element& owner, const std::string& prefix, Properties& found) {
  for (const Element& element : owner.children) {
    if (element.name != "properties") continue;
    Property property{prefix + std::string(element.text("name")),
                      std::string(element.text("type", "string")),
                      std::string(element.text("value", element.text("lines"))), element.place()};
    if (property.type == "class") property.value.clear();
    if (property.type == "file" && !property.value.empty()) {
      property.value = asset_from(element, property.value);
    }
    found.push_back(property);
    add_properties(element, property.name + '.', found);
    if (const Element* value = element.child("value"))
      add_members(*value, property.name + '.', found);
    if (found.size() > kMaxProperties) owner.refuse("it has more than 256 properties");
  }
}

void read_shape(const Element& element, Object& object) {
  if (element.flag("ellipse")) object.shape = Object::Shape::kEllipse;
  if (element.flag("point")) object.shape = Object::Shape::kPoint;
  std::vector<Point> points;
  for (const Element& child : element.children) {
    if (child.name == "polygon" || child.name == "polyline") {
      object.shape = child.name == "polygon" ? Object::Shape::kPolygon : Object::Shape::kPolyline;
      points.push_back(child.point("x", "y"));
    } else if (child.name == "text") {
      object.shape = Object::Shape::kText;
      object.text = child.text("text");
      object.text_color = child.color("color", {0, 0, 0, 1});
      object.text_size = child.number("pixelsize", 16);
      object.is_bold = child.flag("bold");
    }
  }
  if (points.size() > kMaxPoints) element.refuse("it has more than 1,024 points; split it");
  if (!points.empty()) object.points = std::move(points);
}

}  // namespace

Properties merged(Properties inherited, const Properties& own) {
  for (const Property& property : own) {
    std::erase_if(inherited, [&](const Property& other) { return other.name == property.name; });
    inherited.push_back(property);
  }
  // Tiled writes them in this order, and it puts a class before its members.
  std::ranges::sort(inherited, {}, &Property::name);
  return inherited;
}

Properties read_properties(const Element& element, Properties inherited) {
  Properties own;
  add_properties(element, "", own);
  return merged(std::move(inherited), own);
}

Object read_object(const Element& element, Object object) {
  object.id = element.integer("id", 0, INT32_MAX);
  object.place = element.place();
  object.name = std::string(element.text("name", object.name));
  object.kind = std::string(element.kind(object.kind));
  if (element.has("gid")) object.tile = element.integer("gid", 0, UINT32_MAX);
  object.position = element.point("x", "y");
  object.size = element.point("width", "height", object.size);
  object.rotation = element.number("rotation", object.rotation);
  object.is_visible = element.flag("visible", object.is_visible);
  object.properties = read_properties(element, std::move(object.properties));
  read_shape(element, object);
  return object;
}

}  // namespace holm::tiled
