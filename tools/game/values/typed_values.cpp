#include "tools/game/values/typed_values.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>

#include "tools/game/text/text_library.hpp"
#include "tools/game/values/value_reader.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

layout::EntityId read_entity(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, 'v');
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  if (parts.size() != 2 || !absl::SimpleAtoi(parts[0], &index) ||
      !absl::SimpleAtoi(parts[1], &generation) || generation == 0) {
    throw Error(quote(text) +
                R"( is not an entity; write one as `holm query` shows it, such as "12v1")");
  }
  return layout::make_entity(index, generation);
}

JsonFile parse(const std::string& text) {
  if (text.empty() || !is_utf8(text)) throw Error("the value is empty, or not UTF-8 text");
  ErrorList errors;
  std::optional<JsonFile> json = JsonFile::parse({.text = text}, errors);
  errors.raise();
  return std::move(*json);
}

// Reads over what `values` holds.
void read_into(v1::Values& values, const std::string& name, const v1::Shape& shape,
               const JsonFile& file, const Json::Value& json) {
  ErrorList errors;
  const auto find_entity = [&](const Json::Value& id) {
    return read_entity(id.isString() ? id.asString() : file.describe(id));
  };
  values.mutable_data()->resize(shape.size());
  ValueReader(file, find_entity, *values.mutable_heap(), errors)
      .read(name, shape, json, *values.mutable_data());
  errors.raise();
}

// A single value needs no quotes, and a number may be spelt in ways that JSON forbids.
std::string as_json(const v1::Shape& shape, const std::string& typed) {
  if (!is_utf8(typed)) return typed;
  if (typed.size() > 1 && typed.starts_with('"') && typed.ends_with('"')) return typed;
  if (shape.kind() == v1::KIND_STRING) return json_string(typed);
  if (typed.find_first_of("[{") != std::string::npos) return typed;
  std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(typed));
  if (shape.kind() == v1::KIND_BOOL && (word == "true" || word == "false")) return word;
  if (shape.kind() == v1::KIND_ENTITY && word == "null") return word;
  const bool is_float = shape.kind() == v1::KIND_F32 || shape.kind() == v1::KIND_F64;
  double number = 0;
  if (!absl::SimpleAtod(word, &number) || (!is_float && !std::isfinite(number)))
    return json_string(typed);
  if (word.starts_with('+')) word.erase(0, 1);
  // Whole numbers stay as typed, since a double holds only 53 of their bits.
  if (word.find_first_not_of("-0123456789") == std::string::npos) return word;
  word.clear();
  append_json_number(word, number);
  return word;
}

struct FieldPath {
  const v1::Type* type;
  const v1::Shape* shape;
  std::string path;  ///< As in Post.Set.

  [[nodiscard]] std::string name() const {
    return path.empty() ? type->name() : absl::StrCat(type->name(), ".", path);
  }

  [[nodiscard]] FieldPath inner(const std::string& step) const {
    const auto reach = [&](const v1::Shape& next, const std::string& spelling) {
      return FieldPath{type, &next, path.empty() ? spelling : absl::StrCat(path, ".", spelling)};
    };
    if (shape->kind() == v1::KIND_ARRAY) {
      std::uint32_t index = 0;
      if (absl::SimpleAtoi(step, &index) && index < shape->count())
        return reach(shape->element(), std::to_string(index));
      throw Error(absl::StrCat(name(), " has no element ", quote(step),
                               "; write a number from 0 to ", shape->count() - 1));
    }
    if (shape->kind() != v1::KIND_STRUCT) {
      throw Error(absl::StrCat(name(), " has no part ", quote(step),
                               " that can be set alone; set it whole"));
    }
    std::vector<std::string> known;
    known.reserve(shape->fields_size());
    for (const v1::Field& field : shape->fields()) {
      if (field.name() == step) return reach(field.shape(), step);
      known.push_back(field.name());
    }
    throw Error(absl::StrCat(name(), " has no field ", quote(step), "; ",
                             suggest_or_list(step, known, "fields")));
  }
};

FieldPath find_field_path(const TypeNames& types, const std::string& target) {
  const std::initializer_list<v1::Role> roles{v1::ROLE_COMPONENT, v1::ROLE_RESOURCE};
  const std::vector<std::string> words =
      absl::StrSplit(absl::StrReplaceAll(target, {{"[", "."}, {"]", ""}}), '.');
  const std::string full = words.size() > 1 ? absl::StrCat(words[0], ".", words[1]) : words[0];
  // A package's name has no capitals, which tells how an unknown name was meant.
  const bool has_package =
      words.size() > 1 && (!types.meanings(full).empty() ||
                           (types.meanings(words[0]).empty() && absl::ascii_islower(words[0][0])));
  const std::string& name = has_package ? full : words[0];
  const v1::Type* type = types.find(name, roles);
  if (type == nullptr) throw Error(types.explain(name, roles));
  FieldPath target_path{type, &type->shape()};
  for (std::size_t i = has_package ? 2 : 1; i < words.size(); ++i)
    target_path = target_path.inner(words[i]);
  return target_path;
}

void add_changes(const FieldPath& target_path, const JsonFile& file, const Json::Value& json,
                 std::vector<v1::Post::Set>& changes) {
  const v1::Shape& shape = *target_path.shape;
  if (shape.kind() == v1::KIND_STRUCT && json.isObject()) {
    for (const std::string& key : json.getMemberNames())
      add_changes(target_path.inner(key), file, json[key], changes);
  } else if (shape.kind() == v1::KIND_ARRAY && json.isArray() && json.size() == shape.count()) {
    for (Json::ArrayIndex i = 0; i < json.size(); ++i)
      add_changes(target_path.inner(std::to_string(i)), file, json[i], changes);
  } else {
    v1::Post::Set& change = changes.emplace_back();
    change.set_type(target_path.type->name());
    change.set_field(target_path.path);
    read_into(*change.mutable_value(), target_path.name(), shape, file, json);
  }
}

}  // namespace

std::vector<v1::Post::Set> read_assignment(const TypeNames& types,
                                           const std::optional<std::string>& entity,
                                           const std::string& target, const std::string& value) {
  const FieldPath target_path = find_field_path(types, target);
  const bool is_resource = target_path.type->role() == v1::ROLE_RESOURCE;
  if (is_resource == entity.has_value()) {
    throw Error(target_path.type->name() +
                (is_resource
                     ? " is a resource; leave out the entity: `holm set TYPE.FIELD VALUE`"
                     : " is a component; name the entity: `holm set ENTITY TYPE.FIELD VALUE`"));
  }
  const layout::EntityId owner = entity ? read_entity(*entity) : layout::kNullEntity;
  const JsonFile file = parse(as_json(*target_path.shape, value));
  std::vector<v1::Post::Set> changes;
  add_changes(target_path, file, file.root(), changes);
  if (changes.empty())
    throw Error(
        absl::StrCat("the value names no field of ", target_path.name(), "; give at least one"));
  for (v1::Post::Set& change : changes) change.set_entity(owner);
  return changes;
}

v1::Values read_argument(const v1::Type& type, const std::string& json) {
  const JsonFile file = parse(json);
  v1::Values values = type.default_value();
  read_into(values, type.name(), type.shape(), file, file.root());
  return values;
}

}  // namespace holm::tools
