#include "libs/gltf/property.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "libs/gltf/limits.hpp"
#include "libs/gltf/model.hpp"

namespace holm::gltf {
namespace {

bool is_within_depth(const nlohmann::json& value, int depth) {
  if (depth < 0) return false;
  return !value.is_structured() || std::all_of(value.begin(), value.end(), [&](const auto& item) {
    return is_within_depth(item, depth - 1);
  });
}

[[noreturn]] void refuse_index(const char* what, std::size_t index) {
  throw std::runtime_error(std::string("it has no ") + what + " " + std::to_string(index));
}

}  // namespace

void refuse_invalid(const std::string& cause) {
  throw std::runtime_error("it is not valid glTF (" + cause + ")");
}

void Property::refuse(const std::string& cause) const {
  std::string place = key_ != nullptr ? std::string("\"") + key_ + "\"" : "";
  if (list_ != nullptr) {
    place += (place.empty() ? "" : " in ") + (list_ + ("[" + std::to_string(position_) + "]"));
  }
  refuse_invalid((place.empty() ? "its JSON" : place) + " " + cause);
}

Property Property::operator[](const char* key) const {
  Property member = *this;
  member.key_ = key;
  if (!*this) return member;
  if (!is_object()) refuse("is not an object");
  const auto found = value_->find(key);
  member.value_ = found == value_->end() || found->is_null() ? nullptr : &*found;
  return member;
}

std::size_t Property::size() const {
  if (!*this) return 0;
  if (!is_list()) refuse("is not a list");
  return value_->size();
}

std::vector<Property> Property::items() const {
  std::vector<Property> all;
  all.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) all.push_back(item(i, "item"));
  return all;
}

Property Property::item(std::size_t index, const char* what) const {
  if (index >= size()) refuse_index(what, index);
  Property found = *this;
  found.value_ = &(*value_)[index];
  if (list_ == nullptr) {
    found.list_ = key_;
    found.position_ = index;
    found.key_ = nullptr;
  }
  return found;
}

int Property::index(std::size_t count, const char* what) const {
  if (!*this) return kNone;
  if (whole() >= count) refuse_index(what, whole());
  return static_cast<int>(whole());
}

std::size_t Property::whole() const {
  if (!*this) refuse("is missing");
  const double number = value_->is_number() ? value_->get<double>() : -1;
  if (number < 0 || number > std::numeric_limits<std::uint32_t>::max() ||
      number != std::floor(number)) {
    refuse("is not a whole number from 0 to 4,294,967,295");
  }
  return static_cast<std::size_t>(number);
}

float Property::number() const {
  if (!*this) refuse("is missing");
  if (!value_->is_number()) refuse("is not a number");
  if (std::abs(value_->get<double>()) > std::numeric_limits<float>::max()) refuse("is too large");
  return static_cast<float>(value_->get<double>());
}

bool Property::flag() const {
  if (*this && !value_->is_boolean()) refuse("is not true or false");
  return *this && value_->get<bool>();
}

std::string_view Property::text(std::string_view fallback) const {
  if (!*this) return fallback;
  if (!is_text()) refuse("is not text");
  const std::string_view whole = value_->get_ref<const std::string&>();
  return whole.substr(0, whole.find('\0'));
}

std::vector<float> Property::numbers(std::size_t count) const {
  if (size() != count) refuse("does not have " + std::to_string(count) + " numbers");
  std::vector<float> all;
  all.reserve(count);
  for (std::size_t i = 0; i < count; ++i) all.push_back(item(i, "number").number());
  return all;
}

std::string Property::json() const {
  if (!*this) return "";
  if (!is_within_depth(*value_, kDeepestExtras)) refuse("is nested more than 32 deep");
  return value_->dump();
}

}  // namespace holm::gltf
