#include "tools/content/content_types.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "tools/content/shapes.hpp"

namespace holm::tools {
namespace {

constexpr const char* kPrefix = "content.";

std::string camel_case(const std::string& name) {
  std::string result;
  for (const auto part : absl::StrSplit(name, absl::ByAnyChar("-_"), absl::SkipEmpty())) {
    result += absl::ascii_toupper(part[0]);
    result += std::string(part.substr(1));
  }
  return result;
}

void label(v1::Type& type, const std::string& name, const std::string& value) {
  v1::Attribute& attribute = *type.add_attributes();
  attribute.set_name(name);
  attribute.set_value(value);
}

class TypeBuilder {
 public:
  explicit TypeBuilder(const v1::Declarations& content) {
    for (const v1::Type& type : content.types()) {
      taken_.insert(type.name());
      reserve(type.shape());
    }
  }

  v1::Type& add_records(const std::string& package, const std::string& wanted,
                        const content::Shape& schema, Members members) {
    const std::string name = take(wanted);
    const std::string record = take(wanted + "Record");
    std::ranges::move(members_of(schema, record), std::back_inserter(members));
    v1::Type& type = add(package, name, v1::ROLE_RESOURCE,
                         {{"records", list_shape(struct_shape(kPrefix + record, members))}});
    type.set_transient(true);
    return type;
  }

  v1::Type& add_message(const std::string& package, const std::string& name, Members members) {
    members.emplace(members.begin(), "player", entity_shape());
    return add(package, name, v1::ROLE_MESSAGE, members);
  }

  std::string take(std::string name) {
    while (!taken_.insert(kPrefix + name).second) name += '_';
    return name;
  }

  std::vector<ContentType> types;

 private:
  void reserve(const v1::Shape& shape) {
    taken_.insert(shape.name());
    if (shape.has_element()) reserve(shape.element());
    for (const v1::Field& field : shape.fields()) reserve(field.shape());
  }

  v1::Type& add(const std::string& package, const std::string& name, v1::Role role,
                const Members& members) {
    v1::Type& type = types.emplace_back(ContentType{.package = package}).type;
    type.set_name(kPrefix + name);
    type.set_role(role);
    *type.mutable_shape() = struct_shape("", members);
    return type;
  }

  std::set<std::string> taken_{"content.Ref"};
};

}  // namespace

std::vector<ContentType> content_types(const content::Schemas& schemas,
                                       const v1::Declarations& content) {
  TypeBuilder builder(content);
  for (const content::Collection& each : schemas.collections) {
    label(builder.add_records(each.package, camel_case(each.name), each.shape, {}), "collection",
          each.name);
  }
  for (const content::Collection& each : schemas.collections) {
    for (const auto& [package, shape] : each.extensions) {
      const std::string name = camel_case(each.name + "-" + (package.empty() ? "game" : package));
      v1::Type& type = builder.add_records(package, name, shape, {{"id", string_shape()}});
      label(type, "collection", each.name);
      label(type, "extension", package);
    }
  }
  for (const content::EffectKind& each : schemas.effects) {
    const std::string name = builder.take(camel_case(each.name) + "Effect");
    label(builder.add_message(each.package, name, members_of(each.shape, name)), "effect",
          each.name);
  }
  for (const auto& word : schemas.vocabulary.words()) {
    if (!word->computed()) continue;
    const std::string name = builder.take(camel_case(word->system) + "Word");
    label(builder.add_message(word->package, name, members_of(*word)), "word", word->spelling);
  }
  return std::move(builder.types);
}

const v1::Type& type_with(const std::vector<ContentType>& types, const std::string& attribute,
                          const std::string& value) {
  for (const ContentType& each : types) {
    for (const v1::Attribute& found : each.type.attributes()) {
      if (found.name() == attribute && found.value() == value) return each.type;
    }
  }
  throw std::logic_error("no type has " + attribute + " = " + value);
}

}  // namespace holm::tools
