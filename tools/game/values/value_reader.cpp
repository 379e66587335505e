#include "tools/game/values/value_reader.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "holm/layout/handle.hpp"
#include "holm/v1/types.pb.h"
#include "tools/game/text/text_library.hpp"
#include "tools/game/values/scene_limits.hpp"
#include "tools/game/values/value_copy.hpp"

namespace holm::tools {
namespace {

template <typename T>
void put(char* out, const T& value) {
  std::memcpy(out, &value, sizeof value);
}

template <typename T>
std::errc parse(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

// From digits with no sign. "1e3" and "2.0" are whole, as far as a double is exact.
std::optional<std::uint64_t> magnitude(std::string_view text, std::uint64_t most) {
  std::uint64_t whole = 0;
  if (parse(text, whole) != std::errc()) {
    double real = 0;
    if (parse(text, real) != std::errc() || real < 0 || real >= 0x1p53 ||
        real != std::trunc(real)) {
      return std::nullopt;
    }
    whole = static_cast<std::uint64_t>(real);
  }
  return whole <= most ? std::optional(whole) : std::nullopt;
}

template <typename Named>
std::vector<std::string> names_of(const Named& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name());
  return names;
}

}  // namespace

std::optional<std::uint64_t> whole_number(const JsonFile& file, const Json::Value& json,
                                          std::uint64_t most) {
  return json.isNumeric() ? magnitude(file.source(json), most) : std::nullopt;
}

std::string ValueReader::Path::text() const {
  if (parent == nullptr) return *name;
  return name != nullptr ? absl::StrCat(parent->text(), ".", *name)
                         : absl::StrCat(parent->text(), "[", index, "]");
}

std::string ValueReader::default_of(const v1::Type& type) { return default_in(heap_, type); }

void ValueReader::read(const v1::Type& type, const Json::Value& json, std::string& value) {
  read(type.name(), type.shape(), json, value);
}

void ValueReader::read(const std::string& name, const v1::Shape& shape, const Json::Value& json,
                       std::string& value) {
  read(shape, json, {.name = &name}, value.data());
}

void ValueReader::read(const v1::Shape& shape, const Json::Value& json, const Path& path,
                       char* out) {
  switch (shape.kind()) {
    case v1::KIND_BOOL:
      return json.isBool() ? put(out, json.asBool()) : refuse(json, path, "true or false");
    case v1::KIND_F32:
      return read_float<float>(json, path, out);
    case v1::KIND_F64:
      return read_float<double>(json, path, out);
    case v1::KIND_ENUM:
      return read_enum(shape, json, path, out);
    case v1::KIND_ENTITY:
      return put(out, json.isNull() ? layout::kNullEntity : find_entity_(json));
    case v1::KIND_ARRAY:
      if (json.isArray() && json.size() == shape.count()) {
        return read_items(shape.element(), json, path, out);
      }
      return refuse(json, path, absl::StrCat("a list of ", shape.count()));
    case v1::KIND_STRUCT:
      return read_struct(shape, json, path, out);
    case v1::KIND_STRING:
      return read_string(json, path, out);
    case v1::KIND_LIST:
      return read_list(shape, json, path, out);
    default:
      return read_integer(shape, json, path, out);
  }
}

void ValueReader::read_integer(const v1::Shape& shape, const Json::Value& json, const Path& path,
                               char* out) {
  const bool is_signed = shape.kind() <= v1::KIND_I64;
  const std::uint64_t most = ~std::uint64_t{0} >> (64 - (8 * shape.size()) + (is_signed ? 1 : 0));
  const std::uint64_t most_below = is_signed ? most + 1 : 0;

  const std::string_view text = json.isNumeric() ? file_.source(json) : "";
  const bool negative = text.starts_with('-');
  const auto size = negative ? magnitude(text.substr(1), most_below) : magnitude(text, most);
  if (!size) {
    return refuse(json, path,
                  absl::StrCat("a whole number from ", is_signed ? "-" : "", most_below, " to ",
                               most, json.isString() ? ", without quotes" : ""));
  }
  const std::uint64_t bits = negative ? 0 - *size : *size;
  std::memcpy(out, &bits, shape.size());
}

template <typename Float>
void ValueReader::read_float(const Json::Value& json, const Path& path, char* out) {
  using Limits = std::numeric_limits<Float>;
  if (json.isString()) {
    const std::string word = json.asString();
    if (word == "NaN") return put(out, Limits::quiet_NaN());
    if (word == "Infinity") return put(out, Limits::infinity());
    if (word == "-Infinity") return put(out, -Limits::infinity());
  }
  Float value = 0;
  const std::errc error = parse(json.isNumeric() ? file_.source(json) : "", value);
  if (error == std::errc()) return put(out, value);
  if (error != std::errc::result_out_of_range) {
    return refuse(json, path, R"(a number without quotes, or "NaN", "Infinity" or "-Infinity")");
  }
  // Too small is only a rounding, to a zero of the same sign.
  if (std::abs(json.asDouble()) < 1) return put(out, static_cast<Float>(json.asDouble()));
  std::string most;
  append_json_number(most, Limits::max());
  refuse(json, path, absl::StrCat("a number from -", most, " to ", most));
}

void ValueReader::read_enum(const v1::Shape& shape, const Json::Value& json, const Path& path,
                            char* out) {
  if (json.isNumeric()) return read_integer(shape.element(), json, path, out);
  if (!json.isString()) {
    return refuse(json, path, "one of " + quote_all(names_of(shape.enumerators())));
  }
  const std::string name = json.asString();
  for (const v1::Enumerator& enumerator : shape.enumerators()) {
    if (enumerator.name() != name) continue;
    const std::int64_t value = enumerator.value();
    std::memcpy(out, &value, shape.size());
    return;
  }
  errors_.add(file_.place(json),
              absl::StrCat(path.text(), " cannot be ", quote(name), "; ",
                           suggest_or_list(name, names_of(shape.enumerators()), "values")));
}

void ValueReader::read_struct(const v1::Shape& shape, const Json::Value& json, const Path& path,
                              char* out) {
  const auto& fields = shape.fields();
  if (!json.isObject()) {
    return refuse(json, path,
                  fields.empty() ? "{}" : "an object with any of " + quote_all(names_of(fields)));
  }
  for (auto member = json.begin(); member != json.end(); ++member) {
    const std::string name = member.name();
    const auto field = std::find_if(fields.begin(), fields.end(),
                                    [&](const v1::Field& known) { return known.name() == name; });
    if (field != fields.end()) {
      read(field->shape(), *member, {&path, &name}, out + field->offset());
    } else {
      errors_.add(file_.place_of_key(*member),
                  absl::StrCat(path.text(), " has no field ", quote(name), "; ",
                               suggest_or_list(name, names_of(fields), "fields")));
    }
  }
}

void ValueReader::read_items(const v1::Shape& item, const Json::Value& json, const Path& path,
                             char* out) {
  Path step{.parent = &path};
  for (const Json::Value& element : json) {
    read(item, element, step, out + (step.index * item.size()));
    ++step.index;
  }
}

void ValueReader::read_string(const Json::Value& json, const Path& path, char* out) {
  if (!json.isString()) return refuse(json, path, "text in double quotes");
  const std::string text = json.asString();
  if (!is_utf8(text)) return refuse(json, path, "whole Unicode characters");
  if (has_room(text.size(), json, path)) store_in(heap_, text, out);
}

void ValueReader::read_list(const v1::Shape& shape, const Json::Value& json, const Path& path,
                            char* out) {
  if (!json.isArray()) return refuse(json, path, "a list in square brackets");
  const std::uint64_t size = std::uint64_t{json.size()} * shape.element().size();
  if (!has_room(size, json, path)) return;
  const std::string blank = size == 0 ? "" : default_in(heap_, shape.element());
  std::string items;
  while (items.size() < size) items += blank;
  read_items(shape.element(), json, path, items.data());
  store_in(heap_, items, out);
}

bool ValueReader::has_room(std::uint64_t size, const Json::Value& json, const Path& path) {
  if (size <= layout::kMaxHandleSize && heap_.size() + size <= kLargestSceneHeap) return true;
  errors_.add(file_.place(json),
              absl::StrCat(path.text(), " is too long; the limit is ",
                           layout::kMaxHandleSize >> 20U, " MiB for one string or list, and ",
                           kLargestSceneHeap >> 20U, " MiB for all of a scene's"));
  return false;
}

void ValueReader::refuse(const Json::Value& json, const Path& path, const std::string& wanted) {
  errors_.add(file_.place(json),
              absl::StrCat(path.text(), " cannot be ", file_.describe(json), "; write ", wanted));
}

}  // namespace holm::tools
