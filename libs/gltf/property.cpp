#include "libs/gltf/property.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "libs/gltf/limits.hpp"
#include "libs/gltf/model.hpp"

namespace holm::gltf {
namespace {

bool is_within_depth(const rapidjson::Value& value, int depth) {
  if (depth < 0) return false;
  if (value.IsArray()) {
    return std::all_of(value.Begin(), value.End(),
                       [&](const auto& item) { return is_within_depth(item, depth - 1); });
  }
  if (!value.IsObject()) return true;
  for (const auto& member : value.GetObject()) {
    if (!is_within_depth(member.value, depth - 1)) return false;
  }
  return true;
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
  const auto found = value_->FindMember(key);
  member.value_ = found == value_->MemberEnd() || found->value.IsNull() ? nullptr : &found->value;
  return member;
}

std::size_t Property::size() const {
  if (!*this) return 0;
  if (!is_list()) refuse("is not a list");
  return value_->Size();
}

std::vector<Property> Property::items() const {
  std::vector<Property> all;
  for (std::size_t i = 0; i < size(); ++i) all.push_back(item(i, "item"));
  return all;
}

Property Property::item(std::size_t index, const char* what) const {
  if (index >= size()) refuse_index(what, index);
  Property found = *this;
  found.value_ = &(*value_)[static_cast<rapidjson::SizeType>(index)];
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
  const double number = value_->IsNumber() ? value_->GetDouble() : -1;
  if (number < 0 || number > std::numeric_limits<std::uint32_t>::max() ||
      number != std::floor(number)) {
    refuse("is not a whole number from 0 to 4,294,967,295");
  }
  return static_cast<std::size_t>(number);
}

float Property::number() const {
  if (!*this) refuse("is missing");
  if (!value_->IsNumber()) refuse("is not a number");
  if (std::abs(value_->GetDouble()) > std::numeric_limits<float>::max()) refuse("is too large");
  return static_cast<float>(value_->GetDouble());
}

bool Property::flag() const {
  if (*this && !value_->IsBool()) refuse("is not true or false");
  return *this && value_->GetBool();
}

std::string_view Property::text(std::string_view fallback) const {
  if (!*this) return fallback;
  if (!is_text()) refuse("is not text");
  return value_->GetString();
}

std::vector<float> Property::numbers(std::size_t count) const {
  if (size() != count) refuse("does not have " + std::to_string(count) + " numbers");
  std::vector<float> all;
  for (std::size_t i = 0; i < count; ++i) all.push_back(item(i, "number").number());
  return all;
}

std::string Property::json() const {
  if (!*this) return "";
  if (!is_within_depth(*value_, kDeepestExtras)) refuse("is nested more than 32 deep");
  rapidjson::StringBuffer buffer;
  rapidjson::Writer writer(buffer);
  value_->Accept(writer);
  return {buffer.GetString(), buffer.GetSize()};
}

}  // namespace holm::gltf
