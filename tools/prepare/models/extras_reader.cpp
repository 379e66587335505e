#include "tools/prepare/models/extras_reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "libs/text/json_reader.hpp"
#include "tools/game/text/text_library.hpp"

namespace holm::tools {
namespace {

constexpr std::size_t kMostPartsOfKey = 18;

bool is_text_that_opens(const Json::Value& value, const char* bracket) {
  return value.isString() &&
         absl::StripLeadingAsciiWhitespace(value.asCString()).find(bracket) == 0;
}

bool equals_number(const Json::Value& value, double number) {
  return (value.isBool() || value.isNumeric()) && value.asDouble() == number;
}

bool is_blank(const Json::Value& value) { return value.isString() && value.asString().empty(); }

/// Blender's new property is 1.0, and it has no empty value but text.
bool means_present(const Json::Value& value) { return equals_number(value, 1) || is_blank(value); }

/// Replaces text with the JSON that it holds.
std::optional<Diagnostic> parse_in_place(Json::Value& value) {
  std::string source = value.asString();
  Json::Value parsed;
  std::optional<Diagnostic> error = text::parse_json(source, parsed);
  if (!error) value = std::move(parsed);
  return error;
}

/// Turns what Blender can write into what a scene would have. The scene's reader refuses the rest.
void respell(const v1::Shape& shape, Json::Value& value) {
  if (shape.kind() == v1::KIND_STRING) return;
  if (shape.kind() == v1::KIND_ENTITY) {
    // A property that points to an object is exported as {"name": "Door", "type": "Object"}.
    if (value.isObject() && value.isMember("name")) value = Json::Value(value["name"]);
    if (is_blank(value)) value = Json::Value();
    return;
  }
  if (value.isString()) parse_in_place(value);
  if (shape.kind() == v1::KIND_BOOL && (equals_number(value, 0) || equals_number(value, 1)))
    value = value.asBool();
  if (value.isArray() && shape.has_element()) {
    for (Json::Value& item : value) respell(shape.element(), item);
  }
  for (const v1::Field& field : shape.fields()) {
    if (value.isObject() && value.isMember(field.name()))
      respell(field.shape(), value[field.name()]);
  }
}

/// False if both give a value for the same field.
bool merge(Json::Value& into, const Json::Value& from) {
  if (into.isNull()) {
    into = from;
    return true;
  }
  return into.isObject() && from.isObject() &&
         std::ranges::all_of(from.getMemberNames(),
                             [&](const std::string& key) { return merge(into[key], from[key]); });
}

}  // namespace

ExtrasReader::ExtrasReader(std::span<const v1::Type> types, const TypeNames& names)
    : names_(names) {
  for (const v1::Type& type : types) {
    // Many tools write a "name" or a "model".
    if (type.role() != v1::ROLE_COMPONENT || type.name() == "transform.Name" ||
        type.name() == "transform.Model") {
      continue;
    }
    short_names_.push_back(type.name().substr(type.name().find('.') + 1));
  }
}

Extras ExtrasReader::read(std::string json) {
  Extras extras;
  Json::Value root;
  if (json.empty() || text::parse_json(json, root) || !root.isObject()) return extras;
  // In this order "Body" comes before "Body.mass", so a component that is off stays off.
  for (const std::string& key : root.getMemberNames()) read_key(key, root[key], extras);
  return extras;
}

void ExtrasReader::read_key(const std::string& key, Json::Value value, Extras& extras) {
  const std::vector<std::string> parts =
      absl::StrSplit(absl::StripAsciiWhitespace(key), absl::MaxSplits('.', kMostPartsOfKey));
  const bool has_package =
      parts.size() > 1 && names_.meanings(parts[0]).empty() &&
      (absl::ascii_isupper(parts[1][0]) || !names_.meanings(parts[0] + "." + parts[1]).empty());
  const std::string name = has_package ? parts[0] + "." + parts[1] : parts[0];
  const std::span fields = std::span(parts).subspan(has_package ? 2 : 1);
  const bool has_fields = !fields.empty() || value.isObject() || is_text_that_opens(value, "{");
  const v1::Type* type = names_.find(name, {v1::ROLE_COMPONENT});
  if (type == nullptr) return read_unknown(name, has_fields, value, extras);

  if (is_text_that_opens(value, "{") && fields.empty()) {
    if (const std::optional<Diagnostic> error = parse_in_place(value))
      return extras.errors.push_back(absl::StrCat(quote(key), " is not JSON: ", error->message()));
  } else if (!has_fields && means_present(value)) {
    value = Json::objectValue;
  } else if (!has_fields && (value.isNull() || equals_number(value, 0))) {
    extras.components[type->name()] = Json::Value();
    return;
  } else if (!has_fields) {
    return extras.warnings.push_back(
        absl::StrCat(quote(key), " is ignored, since it names no field; write ",
                     quote(name + ".FIELD"), " as the key, or 1 as the value"));
  }
  for (auto field = fields.rbegin(); field != fields.rend(); ++field) {
    Json::Value outer;
    outer[*field] = std::move(value);
    value = std::move(outer);
  }
  respell(type->shape(), value);
  if (extras.components.isMember(type->name()) && extras.components[type->name()].isNull()) return;
  if (!merge(extras.components[type->name()], value))
    extras.errors.push_back(quote(key) + " sets a field that another key sets too; keep one");
}

void ExtrasReader::read_unknown(const std::string& name, bool has_fields, const Json::Value& value,
                                Extras& extras) {
  if (!has_fields && !means_present(value)) return;
  const std::string bare = name.substr(name.find('.') + 1);
  const auto [known, is_new] = suggestions_.try_emplace(name);
  if (is_new) known->second = suggest(bare, short_names_, "");
  const bool looks_like_component =
      has_fields && absl::ascii_isupper(bare[0]) && std::ranges::all_of(bare, absl::ascii_isalnum);
  if (looks_like_component && (!known->second.empty() || !names_.meanings(name).empty())) {
    extras.errors.push_back(names_.explain(name, {v1::ROLE_COMPONENT}));
  } else if (looks_like_component || !known->second.empty()) {
    extras.warnings.push_back(absl::StrCat(quote(name), " is ignored, since it is no component; ",
                                           known->second.empty()
                                               ? "if it should be one, add its package to game.toml"
                                               : known->second));
  }
}

}  // namespace holm::tools
