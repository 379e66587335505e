#include "field_paths.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <holm/suggestion.hpp>
#include <iterator>
#include <limits>
#include <set>

#include "libs/text/wording.hpp"

namespace {

using holm::Kind;
using holm::text::quote;

std::string_view take_part(std::string_view& path) {
  const std::string_view part = path.substr(0, path.find_first_of(".["));
  path.remove_prefix(part.size());
  return part;
}

bool has_elements(const holm::Shape& shape) {
  return shape.kind == Kind::kArray || shape.kind == Kind::kList;
}

/// Replaces a list by a copy, and gives a view of that which can be written.
holm::Value element_to_write(const holm::Value& list, std::size_t index) {
  const holm::Shape& shape = *list.shape().element;
  const std::byte* old = list.at(0).bytes().data();
  holm::Value wanted;
  list.set_list(list.size(), [&](std::size_t n, const holm::Value& element) {
    std::memcpy(const_cast<std::byte*>(element.bytes().data()), old + n * shape.size, shape.size);
    if (n == index) wanted = element;
  });
  return wanted;
}

holm::Value follow_path(holm::Value value, std::string_view path, bool is_for_writing) {
  while (!path.empty()) {
    const bool is_index = path[0] == '[';
    path.remove_prefix(1);
    const std::string_view part = take_part(path);
    if (is_index != has_elements(value.shape())) {
      throw std::invalid_argument(is_index ? "only an array or a list takes an index"
                                           : "an array or a list takes an index, such as [0]");
    }
    if (is_index) {
      std::size_t index = 0;
      const auto [end, error] = std::from_chars(part.begin(), part.end(), index);
      if (error != std::errc() || std::string_view(end, part.end()) != "]" || index >= value.size())
        throw std::invalid_argument("write an index below " + std::to_string(value.size()));
      const bool copies = is_for_writing && value.shape().kind == Kind::kList;
      value = copies ? element_to_write(value, index) : value.at(index);
    } else if (const holm::Field* field = value.shape().field(part)) {
      value = value[*field];
    } else {
      std::vector<std::string> known;
      for (const holm::Field& each : value.shape().fields) known.emplace_back(each.name);
      throw std::invalid_argument("there is no field " + quote(part) +
                                  holm::suggestion(part, known));
    }
  }
  return value;
}

template <class Fn>
void each_number(const holm::Value& value, bool is_for_writing, const Fn& fn) {
  const holm::Shape& shape = value.shape();
  if (shape.kind >= Kind::kI8 && shape.kind <= Kind::kF64) return fn(value);
  if (shape.kind == Kind::kStruct) {
    for (const holm::Field& field : shape.fields) each_number(value[field], is_for_writing, fn);
  } else if (shape.kind == Kind::kList && is_for_writing) {
    if (value.size() == 0) return;
    auto* first = const_cast<std::byte*>(element_to_write(value, 0).bytes().data());
    for (std::size_t n = 0; n < value.size(); ++n)
      each_number({*shape.element, first + n * shape.element->size, true}, true, fn);
  } else if (has_elements(shape)) {
    for (std::size_t n = 0; n < value.size(); ++n) each_number(value.at(n), is_for_writing, fn);
  } else {
    throw std::invalid_argument("it must be a number, or hold only numbers");
  }
}

void set_nearest(const holm::Value& value, double number) {
  const holm::Shape& shape = value.shape();
  if (shape.kind == Kind::kF64) return value.set_number(number);
  constexpr double kLargestFloat = std::numeric_limits<float>::max();
  if (shape.kind == Kind::kF32)
    return value.set_number(std::clamp(number, -kLargestFloat, kLargestFloat));
  const bool is_signed = shape.kind <= Kind::kI64;
  const double bound = std::ldexp(1.0, static_cast<int>(8 * shape.size) - (is_signed ? 1 : 0));
  value.set_number(std::clamp(std::round(number), is_signed ? -bound : 0,
                              std::floor(std::nextafter(bound, 0.0))));
}

}  // namespace

FieldPaths::FieldPaths(const holm::Plugin& plugin, std::span<const std::string_view> excluded) {
  std::ifstream list("build/own-packages");
  const std::set<std::string> own_packages(std::istream_iterator<std::string>(list), {});
  // The game's own packages come first, since their types hide shipped ones of the same name.
  for (const bool takes_own : {true, false}) {
    const auto hiding = meanings_;
    for (const holm::Type& type : plugin.types()) {
      const std::string name(type.name);
      const std::size_t dot = name.find('.');
      if (type.role != holm::Role::kComponent || type.shape->size == 0 ||
          std::ranges::count(excluded, name) > 0 ||
          own_packages.contains(name.substr(0, dot)) != takes_own) {
        continue;
      }
      const std::string short_name = name.substr(dot + 1);
      meanings_[name] = {terms_.all().size()};
      if (!hiding.contains(short_name)) meanings_[short_name].push_back(terms_.all().size());
      terms_.add({.type = name, .access = holm::Access::kWrite, .optional = true});
    }
  }
}

holm::Value FieldPaths::component(const holm::Row& row, std::string_view& path) const {
  const std::string_view whole = path;
  const std::string_view first = take_part(path);
  auto found = meanings_.find(first);
  std::string_view name = first;
  if (found == meanings_.end() && path.starts_with('.')) {
    path.remove_prefix(1);
    take_part(path);
    name = whole.substr(0, whole.size() - path.size());
    found = meanings_.find(name);
  }
  if (found == meanings_.end()) {
    std::vector<std::string> known;
    known.reserve(meanings_.size());
    for (const auto& [each, terms] : meanings_) known.push_back(each);
    const std::string hint = holm::suggestion(first, known) + holm::suggestion(name, known);
    throw std::invalid_argument("it does not begin with a component" +
                                (hint.empty() ? "; write it as \"Transform.position\""
                                              : hint.substr(0, hint.find('?') + 1)));
  }
  const std::vector<std::size_t>& terms = found->second;
  if (terms.size() > 1) {
    throw std::invalid_argument("write " + terms_.all()[terms[0]].type + " or " +
                                terms_.all()[terms[1]].type);
  }
  if (!row[terms[0]]) throw std::invalid_argument("the target has no " + std::string(name));
  return row[terms[0]];
}

std::vector<double> FieldPaths::read(const holm::Row& row, std::string_view path) const {
  const holm::Value whole = component(row, path);
  std::vector<double> numbers;
  each_number(follow_path(whole, path, false), false,
              [&](const holm::Value& value) { numbers.push_back(value.as_number()); });
  return numbers;
}

void FieldPaths::write(const holm::Row& row, std::string_view path,
                       std::span<const double> numbers) const {
  const holm::Value whole = component(row, path);
  auto next = numbers.begin();
  each_number(follow_path(whole, path, true), true,
              [&](const holm::Value& value) { set_nearest(value, *next++); });
}
