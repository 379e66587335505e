#include "libs/tiled/element.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>

#include "libs/text/wording.hpp"
#include "libs/tiled/reader.hpp"

namespace holm::tiled {
namespace {

constexpr std::size_t kDeepestElement = 64;
constexpr std::size_t kMaxElements = 2'000'000;
constexpr std::size_t kMaxAttributes = 256;
constexpr double kLargestNumber = 1e9;

std::string stated(std::string_view key, std::string_view value) {
  return text::quote(key) + " is " + text::quote(value);
}

}  // namespace

std::string Element::place() const { return absl::StrCat(source->path, ":", line); }

void Element::refuse(const std::string& message) const { throw MapError(place() + ": " + message); }

const Element* Element::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &Element::name);
  return found == children.end() ? nullptr : &*found;
}

bool Element::has(std::string_view key) const {
  return std::ranges::any_of(attributes, [&](const auto& each) { return each.first == key; });
}

std::string_view Element::text(std::string_view key, std::string_view absent) const {
  for (const auto& [known, value] : attributes) {
    if (known == key) return value;
  }
  return absent;
}

double Element::number(std::string_view key, double absent) const {
  if (!has(key)) return absent;
  double value = 0;
  if (!absl::SimpleAtod(std::string(text(key)), &value) || !(std::abs(value) <= kLargestNumber)) {
    refuse(stated(key, text(key)) + "; it takes a number of at most a billion either way");
  }
  return value;
}

Point Element::point(std::string_view x, std::string_view y, Point absent) const {
  return {number(x, absent[0]), number(y, absent[1])};
}

std::int64_t Element::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
  std::int64_t value = 0;
  if (!absl::SimpleAtoi(std::string(text(key, "0")), &value) || value < least || value > most) {
    refuse(absl::StrCat(has(key) ? stated(key, text(key)) : text::quote(key) + " is missing",
                        "; it takes a whole number from ", least, " to ", most));
  }
  return value;
}

bool Element::flag(std::string_view key, bool absent) const {
  return has(key) ? choice(key, {"false", "true", "0", "1"}) % 2 == 1 : absent;
}

Color Element::color(std::string_view key, Color absent) const {
  if (text(key).empty()) return absent;
  const std::optional<Color> parsed = parse_color(text(key));
  if (!parsed) refuse(stated(key, text(key)) + "; it takes a colour such as \"#ff8000\"");
  return *parsed;
}

std::size_t Element::choice(std::string_view key, const std::vector<std::string>& choices) const {
  if (!has(key)) return 0;
  const auto found = std::ranges::find(choices, text(key));
  if (found == choices.end()) {
    refuse(stated(key, text(key)) + "; " + text::suggest_or_list(text(key), choices, "choices"));
  }
  return found - choices.begin();
}

std::string_view Element::kind(std::string_view absent) const {
  const std::string_view found = text("class", text("type"));
  return found.empty() ? absent : found;
}

TreeBuilder::TreeBuilder(std::shared_ptr<const Source> source) {
  open_.push_back({.source = std::move(source)});
}

void TreeBuilder::open(std::string_view name, std::size_t line) {
  if (open_.size() > kDeepestElement) refuse(line, "it is nested more than 64 deep");
  if (++count_ > kMaxElements) refuse(line, "it has more than 2,000,000 elements; split the map");
  open_.push_back({.name = std::string(name), .source = current().source, .line = line});
}

void TreeBuilder::close() {
  Element closed = std::move(current());
  open_.pop_back();
  current().children.push_back(std::move(closed));
}

void TreeBuilder::set(std::string_view key, std::string_view value) { value_of(key) = value; }

std::string& TreeBuilder::value_of(std::string_view key) {
  auto& attributes = current().attributes;
  for (auto& [known, value] : attributes) {
    if (known == key) return value;
  }
  if (attributes.size() == kMaxAttributes) current().refuse("it has more than 256 attributes");
  return attributes.emplace_back(key, "").second;
}

void TreeBuilder::refuse(std::size_t line, const std::string& message) {
  Element{.source = current().source, .line = line}.refuse(message);
}

Element TreeBuilder::finish() {
  if (current().children.size() != 1) refuse(1, "it is not one of Tiled's files");
  return std::move(current().children[0]);
}

}  // namespace holm::tiled
