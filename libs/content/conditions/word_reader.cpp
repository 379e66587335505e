#include "libs/content/conditions/word_reader.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <json/value.h>

#include <algorithm>

#include "libs/content/conditions/spelling.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content::conditions {
namespace {

// Carries the arguments of a ReportError out of the functions below.
struct InvalidWord {
  const Json::Value* at;
  std::string message;
};

// A name that every language takes for a field or a function.
bool is_identifier(std::string_view name) {
  return !name.empty() && absl::ascii_islower(name[0]) && std::ranges::all_of(name, [](char c) {
    return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '_';
  });
}

void allow_keys(const Json::Value& object, const std::vector<std::string>& keys) {
  if (!object.isObject())
    throw InvalidWord{&object, R"(expected an object, such as {"type": "number"})"};
  for (const std::string& key : object.getMemberNames()) {
    if (std::ranges::count(keys, key) > 0) continue;
    throw InvalidWord{&object[key], absl::StrCat("no key ", quote(key), "; ",
                                                 suggest_or_list(key, keys, "keys"))};
  }
}

// Empty if it is left out.
std::string text_at(const Json::Value& object, const char* key) {
  if (!object.isMember(key)) return "";
  if (!object[key].isString()) throw InvalidWord{&object[key], quote(key) + " must be a string"};
  return object[key].asString();
}

std::vector<std::string> read_names(const Json::Value& list) {
  const auto is_string = [](const Json::Value& name) { return name.isString(); };
  if (!list.isArray() || list.empty() || !std::all_of(list.begin(), list.end(), is_string)) {
    throw InvalidWord{&list, R"("enum" must be a list of names, such as ["sun", "rain"])"};
  }
  std::vector<std::string> names;
  for (const Json::Value& name : list) names.push_back(name.asString());
  return names;
}

ValueType read_type(const Json::Value& entry) {
  const std::vector<std::string> types = {"boolean", "integer", "number", "string"};
  ValueType type{.kind = Kind::kString, .collection = text_at(entry, "x-ref")};
  if (entry.isMember("enum")) type.names = read_names(entry["enum"]);
  const bool implied = !type.names.empty() || !type.collection.empty();
  if (!type.names.empty() && !type.collection.empty()) {
    throw InvalidWord{&entry, R"(it has both "enum" and "x-ref"; keep one)"};
  }
  const std::string name = text_at(entry, "type");
  if (name.empty() && !implied) {
    throw InvalidWord{&entry, "it has no \"type\"; the types are " + quote_all(types)};
  }
  if (name.empty() || name == "string") return type;
  if (implied) throw InvalidWord{&entry["type"], R"(with "enum" or "x-ref" the type is "string")"};
  if (std::ranges::count(types, name) == 0) {
    throw InvalidWord{&entry["type"], absl::StrCat("no type ", quote(name), "; ",
                                                   suggest_or_list(name, types, "types"))};
  }
  return {.kind = name == "boolean" ? Kind::kBoolean : Kind::kNumber, .whole = name == "integer"};
}

// Fills in the path, and returns the names of the parameters.
std::vector<std::string> read_spelling(Word& word, const Json::Value& entry) {
  const InvalidWord misspelt{
      &entry, R"m(a word is spelled like "clock.hour", "has_item(item)" or "quest.{quest}.done")m"};
  const std::string_view spelling = word.spelling;
  const std::size_t opening = spelling.find('(');
  std::vector<std::string> names;
  for (const std::string_view part :
       std::vector<std::string>(absl::StrSplit(std::string(spelling.substr(0, opening)), '.'))) {
    const bool is_id = !word.path.empty() && part.starts_with('{') && part.ends_with('}');
    if (!is_id && !is_name(part)) throw InvalidWord(misspelt);
    if (is_id) names.emplace_back(part.substr(1, part.size() - 2));
    word.path.emplace_back(is_id ? "" : part);
  }
  if (absl::ascii_isdigit(spelling[0])) throw InvalidWord(misspelt);
  word.is_function = opening != std::string_view::npos;
  if (!word.is_function) return names;
  if (!spelling.ends_with(')')) throw InvalidWord(misspelt);
  const std::string list(spelling.substr(opening + 1, spelling.size() - opening - 2));
  for (const auto name : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    names.emplace_back(absl::StripAsciiWhitespace(name));
  }
  return names;
}

void read_parameters(Word& word, const std::vector<std::string>& names, const Json::Value& entry) {
  const Json::Value& described = entry["parameters"];
  if (entry.isMember("parameters")) allow_keys(described, names);
  const auto ids = static_cast<std::size_t>(std::ranges::count(word.path, ""));
  for (const std::string& name : names) {
    if (!is_identifier(name) || name == "player" || std::ranges::count(names, name) > 1) {
      throw InvalidWord{&entry, quote(name) +
                                    " cannot name a parameter; use lower-case letters, digits "
                                    "and _, no name twice, and not \"player\""};
    }
    if (!described.isMember(name)) {
      throw InvalidWord{&entry, absl::StrCat(quote(name), R"( has no type; add "parameters": {)",
                                             quote(name), R"(: {"type": "string"}})")};
    }
    allow_keys(described[name], {"description", "enum", "type", "x-ref"});
    word.parameters.push_back({name, read_type(described[name])});
    if (word.parameters.size() <= ids && word.parameters.back().type.kind != Kind::kString) {
      throw InvalidWord{&described[name], "a part of a path is a string; make the word a function"};
    }
  }
}

void read_field(Word& word, const Json::Value& entry) {
  if (entry.isMember("system") || word.is_function || !word.parameters.empty()) {
    throw InvalidWord{
        &entry["field"],
        R"(a word with a "field" has no "system" and no parameters; remove one or the other)"};
  }
  std::vector<std::string> parts = absl::StrSplit(text_at(entry, "field"), '.');
  if (parts.size() < 2 || std::ranges::count(parts, "") > 0) {
    throw InvalidWord{&entry["field"],
                      R"("field" is a type and a field of it, such as "Purse.coins")"};
  }
  if (parts.size() == 2 || absl::ascii_isupper(parts[0][0]))
    parts.insert(parts.begin(), word.package);
  word.holder = absl::StrCat(parts[0], ".", parts[1]);
  word.field.assign(parts.begin() + 2, parts.end());
}

void read_system(Word& word, const Json::Value& entry) {
  std::vector<std::string> names = word.path;
  std::erase(names, "");
  word.system = entry.isMember("system") ? text_at(entry, "system") : absl::StrJoin(names, "_");
  if (is_identifier(word.system)) return;
  throw InvalidWord{
      &entry,
      quote(word.system) +
          R"( cannot name its system; give a "system" of lower-case letters, digits and _)"};
}

Value read_fallback(const ValueType& type, const Json::Value& given) {
  Value value;
  if (given.isBool()) value = given.asBool();
  if (given.isDouble() && (!type.whole || is_whole(given.asDouble()))) value = given.asDouble();
  if (given.isString() &&
      (type.names.empty() || std::ranges::count(type.names, given.asString()) > 0)) {
    value = given.asString();
  }
  if (!is_of(type.kind, value)) throw InvalidWord{&given, "the default is not of the word's type"};
  // Neither `check` nor `rename` would see an id here.
  if (!type.collection.empty() && value != Value(std::string())) {
    throw InvalidWord{&given, R"(the only default for an id is "", which names no record)"};
  }
  return value;
}

}  // namespace

std::optional<Word> read_word(const std::string& package, const std::string& spelling,
                              const Json::Value& entry, const Vocabulary::ReportError& report) {
  try {
    allow_keys(entry, {"default", "description", "enum", "field", "parameters", "system", "type",
                       "x-ref"});
    Word word{package, spelling, text_at(entry, "description"), read_type(entry)};
    read_parameters(word, read_spelling(word, entry), entry);
    if (entry.isMember("field")) {
      read_field(word, entry);
    } else {
      read_system(word, entry);
    }
    if (entry.isMember("default")) word.fallback = read_fallback(word.type, entry["default"]);
    return word;
  } catch (const InvalidWord& error) {
    report(*error.at, absl::StrCat("the word ", quote(spelling), ": ", error.message));
    return std::nullopt;
  }
}

}  // namespace holm::content::conditions
