#include "fields.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <fstream>
#include <holm/suggestion.hpp>
#include <iterator>
#include <set>

#include "libs/text/wording.hpp"

namespace {

using holm::Kind;
using holm::text::quote;

[[noreturn]] void reject(std::string_view text, const std::string& wanted) {
  throw std::invalid_argument(quote(text) + " is not " + wanted);
}

void set_value(const holm::Value& target, const std::string& text, const FindObject& find_object);

void set_elements(const holm::Value& target, const std::string& text,
                  const FindObject& find_object) {
  const holm::Shape& shape = target.shape();
  const bool holds_color =
      shape.element->kind == Kind::kF32 && (shape.count == 3 || shape.count == 4);
  if (holds_color && text.starts_with('#')) {
    const std::optional<tiled::Color> color = tiled::parse_color(text);
    if (!color) reject(text, "a colour");
    for (std::size_t i = 0; i < shape.count; ++i) target.at(i).set_number((*color)[i]);
    return;
  }
  const std::vector<std::string> parts =
      absl::StrSplit(text, absl::ByAnyChar("[],\n"), absl::SkipWhitespace());
  const auto set_element = [&](std::size_t i, const holm::Value& element) {
    set_value(element, std::string(absl::StripAsciiWhitespace(parts[i])), find_object);
  };
  if (shape.kind == Kind::kList) return target.set_list(parts.size(), set_element);
  if (parts.size() != shape.count) reject(text, absl::StrCat(shape.count, " values with commas"));
  for (std::size_t i = 0; i < parts.size(); ++i) set_element(i, target.at(i));
}

void set_enumerator(const holm::Value& target, const std::string& text) {
  if (std::int64_t number = 0; absl::SimpleAtoi(text, &number)) return target.set_integer(number);
  std::vector<std::string> names;
  for (const holm::Enumerator& each : target.shape().enumerators) names.emplace_back(each.name);
  if (std::ranges::find(names, text) == names.end()) {
    reject(text, "one of its choices; " + holm::text::suggest_or_list(text, names, "choices"));
  }
  target.set_text(text);
}

void set_value(const holm::Value& target, const std::string& text, const FindObject& find_object) {
  std::int64_t integer = 0;
  double number = 0;
  switch (target.shape().kind) {
    case Kind::kBool:
      if (text != "true" && text != "false") reject(text, "true or false");
      return target.set_bool(text == "true");
    case Kind::kF32:
    case Kind::kF64:
      if (!absl::SimpleAtod(text, &number)) reject(text, "a number");
      return target.set_number(number);
    case Kind::kEnum:
      return set_enumerator(target, text);
    case Kind::kString:
      return target.set_text(text);
    case Kind::kEntity: {
      if (text == "0" || text.empty()) return target.set_entity({});
      std::uint32_t id = 0;
      const auto entity =
          find_object && absl::SimpleAtoi(text, &id) ? find_object(id) : std::nullopt;
      if (!entity) reject(text, "the ID of an object in this map");
      return target.set_entity(*entity);
    }
    case Kind::kArray:
    case Kind::kList:
      return set_elements(target, text, find_object);
    case Kind::kStruct:
      if (text.empty()) return;
      throw std::invalid_argument("it takes no value of its own; name one of its fields");
    default:
      if (!absl::SimpleAtoi(text, &integer)) reject(text, "a whole number");
      return target.set_integer(integer);
  }
}

holm::Value part_of(const holm::Value& whole, const std::string& name) {
  const holm::Shape& shape = whole.shape();
  if (shape.kind == Kind::kArray && name.size() == 1) {
    for (const std::string_view letters : {"0123456789", "xyzw", "rgba"}) {
      if (letters.find(name) < shape.count) return whole.at(letters.find(name));
    }
  }
  if (const holm::Field* field = shape.field(name)) return whole[*field];
  const std::vector<std::string> known = field_names(shape);
  throw std::invalid_argument(
      "there is no field " + quote(name) +
      (known.empty() ? "" : "; " + holm::text::suggest_or_list(name, known, "fields")));
}

}  // namespace

ComponentTypes::ComponentTypes(const holm::Plugin& plugin) {
  std::ifstream file("build/own-packages");
  const std::set<std::string, std::less<>> own_packages(std::istream_iterator<std::string>(file),
                                                        {});
  const auto is_own = [&](const holm::Type* type) {
    return own_packages.contains(type->name.substr(0, type->name.find('.')));
  };
  for (const holm::Type& type : plugin.types()) {
    // "Player" is the usual class of a starting place, and only the roster makes players.
    if (type.role != holm::Role::kComponent || type.name.starts_with("holm.") ||
        type.name.starts_with("tilemap.") || type.name == "player.Player") {
      continue;
    }
    all_.push_back(&type);
    names_.emplace(
        is_own(&type) ? names_.begin() + static_cast<std::ptrdiff_t>(own_count_++) : names_.end(),
        type.name);
    by_name_[std::string(type.name)] = {&type};
    by_name_[std::string(type.name.substr(type.name.find('.') + 1))].push_back(&type);
  }
  // As in scenes, a package of the game wins over a shipped one.
  for (auto& [name, meanings] : by_name_) {
    if (std::ranges::any_of(meanings, is_own)) std::erase_if(meanings, std::not_fn(is_own));
  }
}

const holm::Type* ComponentTypes::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return nullptr;
  const std::vector<const holm::Type*>& meanings = found->second;
  if (meanings.size() == 1) return meanings[0];
  throw std::invalid_argument(quote(name) + " is ambiguous; write " + quote(meanings[0]->name) +
                              " or " + quote(meanings[1]->name));
}

std::pair<const holm::Type*, std::string> ComponentTypes::split(const std::string& name) const {
  const std::size_t first = name.find('.');
  for (const std::size_t end : {first, name.find('.', first + 1)}) {
    if (const holm::Type* type = find(name.substr(0, end))) {
      return {type, end == std::string::npos ? "" : name.substr(end + 1)};
    }
  }
  return {};
}

std::string ComponentTypes::suggestion(std::string_view name, bool among_own) const {
  return holm::suggestion(name, std::span(names_).first(among_own ? own_count_ : names_.size()));
}

void set_field(const holm::Value& component, std::string_view path, std::string_view text,
               const FindObject& find_object) {
  holm::Value target = component;
  const std::vector<std::string> names = absl::StrSplit(std::string(path), '.', absl::SkipEmpty());
  for (const std::string& name : names) target = part_of(target, name);
  set_value(target, std::string(text), find_object);
}

std::vector<std::string> field_names(const holm::Shape& shape) {
  std::vector<std::string> names;
  for (const holm::Field& field : shape.fields) names.emplace_back(field.name);
  return names;
}
