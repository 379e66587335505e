#include "libs/content/schemas/keywords.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include <algorithm>

#include "libs/content/text_library.hpp"

namespace holm::content {
namespace {

struct Keyword {
  const char* name;
  KeywordValue value_type;
  /// "%" stands for its value, and "@" for its place. Null if the Shape itself says it.
  const char* wanted = nullptr;
  bool is_note = false;
};

using enum KeywordValue;
constexpr Keyword kKeywords[] = {
    {"type", kTypes},
    {"properties", kSchemaTable},
    {"patternProperties", kSchemaTable},
    {"additionalProperties", kSchema},
    {"propertyNames", kSchema},
    {"required", kNames},
    {"items", kSchemaOrList},
    {"prefixItems", kSchemaList},
    {"additionalItems", kSchema},
    {"allOf", kSchemaList},
    {"then", kSchema},
    {"else", kSchema},
    {"$ref", kText},
    {"enum", kValues, "write one of %"},
    {"const", kAnything, "write %"},
    {"minimum", kNumber, "write at least %"},
    {"maximum", kNumber, "write at most %"},
    {"exclusiveMinimum", kNumber, "write more than %"},
    {"exclusiveMaximum", kNumber, "write less than %"},
    {"multipleOf", kPositive, "write a multiple of %"},
    {"minLength", kCount, "make its length at least %"},
    {"maxLength", kCount, "make its length at most %"},
    {"pattern", kPattern, "write text that matches %"},
    {"minItems", kCount, "list at least %"},
    {"maxItems", kCount, "list at most %"},
    {"uniqueItems", kFlag, "list nothing twice"},
    {"minProperties", kCount, "give it at least % of its keys"},
    {"maxProperties", kCount, "give it at most % of its keys"},
    {"contains", kSchema, "list something that fits the \"contains\" at @"},
    {"dependencies", kSchemaTable, "give what the \"dependencies\" at @ ask for"},
    {"anyOf", kSchemaList, "make it fit one of the forms at @"},
    {"oneOf", kSchemaList, "make it fit exactly one of the forms at @"},
    {"not", kSchema, "the \"not\" at @ forbids it"},
    {"if", kSchema, "give what follows from the \"if\" at @"},
    {"x-ref", kText, nullptr, true},
    {"x-asset", kFlag, nullptr, true},
    {"x-condition", kFlag, nullptr, true},
    {"x-effects", kFlag, nullptr, true},
    {"$anchor", kText, nullptr, true},
    {"title", kText, nullptr, true},
    {"description", kText, nullptr, true},
};
constexpr const char* kNotes[] = {
    "default",        "examples",    "format",     "$schema",  "$id",       "$comment",
    "$defs",          "definitions", "deprecated", "readOnly", "writeOnly", "contentMediaType",
    "contentEncoding"};
// To pass over one of these would let through what its author meant to forbid.
constexpr const char* kUnsupported[] = {
    "dependentRequired", "dependentSchemas", "unevaluatedProperties", "unevaluatedItems",
    "minContains",       "maxContains",      "$dynamicRef",           "$recursiveRef"};

const Keyword* find_keyword(const std::string& name) {
  const auto* found = std::ranges::find(kKeywords, name, &Keyword::name);
  return found == std::end(kKeywords) ? nullptr : found;
}

void check_type_name(Node name) {
  const std::vector<std::string> known{"string", "number", "integer", "boolean",
                                       "array",  "object", "null"};
  const std::string text = name.value->isString() ? name.value->asString() : "";
  if (std::ranges::count(known, text) > 0) return;
  refuse(name,
         absl::StrCat("no type ", name.describe(), "; ", suggest_or_list(text, known, "types")));
}

void check_pattern(Node at, const std::string& text) {
  const RE2 pattern(text, RE2::Quiet);
  if (pattern.ok()) return;
  refuse(at,
         absl::StrCat("the pattern is not valid (", pattern.error(), "); write it as RE2 does"));
}

void check_value(const Keyword& keyword, Node node) {
  const Json::Value& value = *node.value;
  const auto expect = [&](bool fits, const char* wanted) {
    if (fits) return;
    refuse(node,
           absl::StrCat(quote(keyword.name), " cannot be ", node.describe(), "; write ", wanted));
  };
  const auto is_text = [](const Json::Value& each) { return each.isString(); };
  switch (keyword.value_type) {
    case kFlag:
      return expect(value.isBool(), "true or false");
    case kNumber:
      return expect(value.isNumeric(), "a number");
    case kPositive:
      return expect(value.isNumeric() && value.asDouble() > 0, "a number above 0");
    case kCount:
      return expect(value.isUInt(), "a whole number, 0 or more");
    case kText:
      return expect(value.isString(), "a string");
    case kPattern:
      expect(value.isString(), "a string");
      return check_pattern(node, value.asString());
    case kTypes:
      if (!value.isArray()) return check_type_name(node);
      for (const Json::Value& each : value) check_type_name(node.child(each));
      return;
    case kNames:
      return expect(value.isArray() && std::all_of(value.begin(), value.end(), is_text),
                    "a list of names, beside \"properties\"");
    case kValues:
    case kSchemaList:
      return expect(value.isArray() && !value.empty(), "a list that is not empty");
    case kSchemaTable:
      expect(value.isObject(), "an object");
      if (keyword.name != std::string_view("patternProperties")) return;
      for (const auto& [key, each] : members_of(value)) check_pattern(node.child(*each), key);
      return;
    default:
      return;
  }
}

}  // namespace

KeywordValue value_type_of(const std::string& keyword) {
  const Keyword* found = find_keyword(keyword);
  return found == nullptr || found->is_note ? kNote : found->value_type;
}

void check_keywords(Node schema, Diagnostics* warnings) {
  if (!schema.value->isObject() && !schema.value->isBool()) {
    refuse(schema, absl::StrCat("a schema cannot be ", schema.describe(),
                                R"(; write an object, such as {"type": "string"})"));
  }
  for (const auto& [name, value] : members_of(*schema.value)) {
    if (const Keyword* keyword = find_keyword(name)) {
      check_value(*keyword, schema.child(*value));
      continue;
    }
    if (std::ranges::count(kNotes, name) > 0) continue;
    if (std::ranges::count(kUnsupported, name) > 0) {
      refuse(schema.child(*value), quote(name) + " is not supported; use the keywords of draft 7");
    }
    std::vector<std::string> known(std::begin(kNotes), std::end(kNotes));
    for (const Keyword& keyword : kKeywords) known.emplace_back(keyword.name);
    const std::string unknown = absl::StrCat("no keyword ", quote(name), "; ");
    const std::string meant = suggest(name, known, "");
    if (!meant.empty()) refuse(schema.child(*value), unknown + meant);
    if (warnings != nullptr && !name.starts_with("x-")) {
      warnings->warn(schema.document->place_of_key(*value), "definition",
                     unknown + R"(a field goes in "properties", and a note starts with "x-")");
    }
  }
}

std::optional<std::string> wanted_by(Node schema, const std::string& keyword) {
  const Keyword* found = find_keyword(keyword);
  if (found == nullptr || found->wanted == nullptr) return std::nullopt;
  const Node node = schema[keyword];
  std::string value = node.describe();
  if (keyword == "enum") {
    value.clear();
    for (const Json::Value& each : *node.value) {
      absl::StrAppend(&value, value.empty() ? "" : ", ", node.child(each).describe());
    }
  }
  return absl::StrReplaceAll(found->wanted, {{"%", value}, {"@", node.place().text()}});
}

}  // namespace holm::content
