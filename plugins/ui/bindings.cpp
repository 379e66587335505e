#include "bindings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <holm/suggestion.hpp>
#include <iterator>
#include <stdexcept>

#include "report_once.hpp"

namespace {

using holm::Kind;

std::string_view take_name(std::string_view& path) {
  const std::string_view name = path.substr(0, path.find_first_of(".["));
  path.remove_prefix(name.size());
  return name;
}

bool is_sequence(const holm::Value& value) {
  return value.shape().kind == Kind::kArray || value.shape().kind == Kind::kList;
}

// A list may be shorter in this frame, which is no error.
holm::Value descend(holm::Value value, std::string_view path) {
  while (value && !path.empty() && path != ".") {
    const bool is_index = path[0] == '[';
    path.remove_prefix(1);
    const std::string_view name = take_name(path);
    if (is_index) {
      std::size_t index = 0;
      const char* end = std::from_chars(name.begin(), name.end(), index).ptr;
      if (!is_sequence(value) || end == name.begin() || std::string_view(end, name.end()) != "]") {
        throw std::invalid_argument("only a list takes an index, such as [0]");
      }
      value = index < value.size() ? value.at(index) : holm::Value();
    } else if (value.shape().field(name) != nullptr) {
      value = value[name];
    } else {
      std::vector<std::string> known;
      for (const holm::Field& field : value.shape().fields) known.emplace_back(field.name);
      throw std::invalid_argument("no field \"" + std::string(name) + '"' +
                                  holm::suggestion(name, known));
    }
  }
  return value;
}

double number_of(const holm::Value& value) {
  if (!value) return 0;
  if (is_sequence(value)) return value.size();
  const Kind kind = value.shape().kind;
  if (kind == Kind::kBool) return value.as_bool() ? 1 : 0;
  return kind <= Kind::kF64 ? value.as_number() : 0;
}

std::string text_of(const holm::Value& value, std::optional<int> decimals) {
  if (!value) return "–";
  const Kind kind = value.shape().kind;
  if (kind == Kind::kString || kind == Kind::kEnum) return std::string(value.as_text());
  if (kind == Kind::kBool) return value.as_bool() ? "yes" : "no";
  if (kind == Kind::kEntity) return std::to_string(value.as_entity().index());
  if (kind == Kind::kStruct) return "…";
  if (kind == Kind::kU64 && !decimals)
    return std::to_string(static_cast<std::uint64_t>(value.as_integer()));
  if (kind < Kind::kU64 && !decimals) return std::to_string(value.as_integer());
  const double number = number_of(value);
  std::array<char, 400> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f",
                decimals.value_or(number == std::round(number) ? 0 : 1), number);
  return digits.data();
}

}  // namespace

BindingTable::BindingTable(const holm::Plugin& plugin,
                           std::initializer_list<std::string_view> taken,
                           holm::SystemOptions& options) {
  std::ifstream list("build/own-packages");
  const std::set<std::string> own_packages(std::istream_iterator<std::string>(list), {});
  const auto is_own = [&](const std::string& type) {
    return own_packages.contains(type.substr(0, type.find('.')));
  };
  holm::Terms& terms = options.queries.emplace_back();
  for (const holm::Type& type : plugin.types()) {
    const std::string name(type.name);
    const bool is_resource = type.role == holm::Role::kResource;
    if ((!is_resource && type.role != holm::Role::kComponent) || type.shape->size == 0 ||
        std::ranges::count(taken, name) > 0) {
      continue;
    }
    // To read it would have the kernel keep it on every parent, in every game with a view.
    if (name == "holm.Children") continue;
    const Location location{is_resource,
                            is_resource ? options.resources.size() : terms.all().size(), name};
    if (is_resource) options.resources.push_back({name});
    if (!is_resource) terms.add({.type = name, .optional = name != "player.Player"});
    locations[name] = location;
    const auto [known, is_new] = locations.try_emplace(name.substr(name.find('.') + 1), location);
    if (is_new) continue;
    if (is_own(name) == is_own(known->second.type)) {
      known->second.ambiguous_with = name;
    } else if (is_own(name)) {
      known->second = location;
    }
  }
}

holm::Value Bindings::root_value(std::string_view& path) {
  const auto& locations = table_.locations;
  const std::string_view whole = path;
  const std::string_view first = take_name(path);
  auto found = locations.find(first);
  if (found == locations.end() && path.starts_with('.')) {
    path.remove_prefix(1);
    take_name(path);
    found = locations.find(whole.substr(0, whole.size() - path.size()));
  }
  if (found == locations.end()) {
    std::vector<std::string> known;
    known.reserve(locations.size());
    for (const auto& [name, location] : locations) known.push_back(name);
    const std::string hint = holm::suggestion(whole.substr(0, whole.size() - path.size()), known);
    throw std::invalid_argument("no such component or resource" +
                                (hint.empty() ? holm::suggestion(first, known) : hint));
  }
  const auto& [is_resource, position, type, ambiguous_with] = found->second;
  if (!ambiguous_with.empty())
    throw std::invalid_argument("write " + type + " or " + ambiguous_with);
  has_read_plugins |= type == "ui.Plugins";
  if (is_resource) return resources_[position];
  return player_ ? (*player_)[position] : holm::Value();
}

holm::Value Bindings::value(std::string_view path, const holm::Value& element) try {
  std::string_view rest = path;
  const holm::Value start = rest.starts_with('.') ? element : root_value(rest);
  return descend(start, rest);
} catch (const std::invalid_argument& error) {
  report_once("a view cannot show {" + std::string(path) + "}: " + error.what());
  return {};
}

double Bindings::number(std::string_view text) {
  double written = 0;
  if (std::from_chars(text.begin(), text.end(), written).ptr == text.end()) return written;
  return number_of(value(text));
}

std::string Bindings::text(std::string_view pattern, const holm::Value& element) {
  std::string result;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    result += pattern.substr(0, open);
    pattern.remove_prefix(open + 1);
    const std::size_t close = pattern.find('}');
    if (pattern.starts_with('{') || close == std::string_view::npos) {
      result += '{';
      pattern.remove_prefix(pattern.starts_with('{') ? 1 : 0);
      continue;
    }
    std::string_view path = pattern.substr(0, close);
    std::optional<int> decimals;
    if (path.size() > 2 && path[path.size() - 2] == ':' &&
        std::isdigit(static_cast<unsigned char>(path.back())) != 0) {
      decimals = path.back() - '0';
      path.remove_suffix(2);
    }
    result += text_of(value(path, element), decimals);
    pattern.remove_prefix(close + 1);
  }
  return result += pattern;
}
