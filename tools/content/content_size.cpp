#include "tools/content/content_size.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "holm/layout/handle.hpp"
#include "libs/text/wording.hpp"
#include "tools/content/shapes.hpp"

namespace holm::tools {
namespace {

using Form = content::Shape::Kind;

// One run stores them all, and has 256 MiB for strings and lists.
constexpr std::uint64_t kLargestTotal = std::uint64_t{250} << 20U;
// For an effect, or one of its fields: two strings, a number and their padding.
constexpr std::uint64_t kEffectOverhead = 40;

// No less than the size of canonical_text(), and much quicker.
std::uint64_t text_bound(const Json::Value& json) {
  constexpr std::uint64_t kLongestNumber = 25;
  constexpr std::uint64_t kLongestEscape = 6;
  const char* begin = nullptr;
  const char* end = nullptr;
  if (json.getString(&begin, &end)) return ((end - begin) * kLongestEscape) + 3;
  std::uint64_t size = kLongestNumber;
  for (auto member = json.begin(); member != json.end(); ++member) {
    begin = member.memberName(&end);
    size += ((end - begin) * kLongestEscape) + 3 + text_bound(*member);
  }
  return size;
}

/// The strings and lists that plugins/content/value_writer.cpp makes.
struct Storage {
  std::uint64_t total = 0;
  std::uint64_t largest = 0;

  void add(std::uint64_t size) {
    total += (size + layout::kHandleUnit - 1) / layout::kHandleUnit * layout::kHandleUnit;
    largest = std::max(largest, size);
  }

  void add_fields(const v1::Shape& target, const content::Shape& object, const Json::Value& json) {
    int position = target.fields_size() - static_cast<int>(object.fields.size());
    for (const content::Field& field : object.fields) {
      add_value(target.fields(position++).shape(), *field.shape, json[field.name]);
    }
  }

  void add_value(const v1::Shape& target, const content::Shape& shape, const Json::Value& json) {
    if (target.kind() == v1::KIND_STRING || shape.kind == Form::kRef) return add_text(json);
    if (shape.is_beside_kind(json)) return;
    if (shape.kind == Form::kObject) return add_fields(target, shape, json);
    if (target.kind() != v1::KIND_LIST) return;
    add(std::uint64_t{json.size()} * target.element().size());
    for (auto each = json.begin(); each != json.end(); ++each) {
      if (shape.kind == Form::kList) {
        add_value(target.element(), *shape.element, *each);
      } else if (shape.kind == Form::kMap) {
        add(each.name().size());
        add_value(target.element().fields(1).shape(), *shape.element, *each);
      } else {
        add_effect(*each);
      }
    }
  }

  void add_text(const Json::Value& json) {
    if (json.isNull()) return;
    add(json.isString() ? json.asString().size() : content::canonical_text(json).size());
  }

  // It is made as a content.Effect, and then copied.
  void add_effect(const Json::Value& effect) {
    for (auto field = effect.begin(); field != effect.end(); ++field) {
      const bool is_compound = field->isObject() || field->isArray();
      const std::size_t size =
          (is_compound ? content::canonical_text(*field) : field->asString()).size();
      total += 2 * (kEffectOverhead + field.name().size() + size);
    }
  }
};

Storage storage_of(const content::Collection& collection, const content::Records& records,
                   bool is_exact) {
  Storage storage;
  std::uint64_t text = 1;
  for (const content::Record& record : records.all) {
    text +=
        1 + (is_exact ? content::canonical_text(record.value).size() : text_bound(record.value));
    storage.add(record.id.size());
  }
  storage.add(text);
  storage.add(records.all.size() * sizeof(layout::Handle));
  const auto add_part = [&](const content::Shape& shape, Members members) {
    std::ranges::move(members_of(shape, ""), std::back_inserter(members));
    const v1::Shape element = struct_shape("", members);
    storage.add(records.all.size() * element.size());
    for (const content::Record& record : records.all) {
      storage.add(record.id.size());
      storage.add_fields(element, shape, record.value);
    }
  };
  add_part(collection.shape, {});
  for (const content::Extension& extension : collection.extensions) {
    add_part(extension.shape, {{"id", string_shape()}});
  }
  return storage;
}

Diagnostics size_errors(const content::Content& found, bool is_exact) {
  Diagnostics errors;
  std::uint64_t total = 0;
  for (const content::Collection& collection : found.schemas.collections) {
    const content::Records& records = found.records.at(collection.name);
    if (records.all.empty()) continue;
    const Storage storage = storage_of(collection, records, is_exact);
    const Place place = records.all.back().where.place();
    const std::string name = quote(collection.name);
    total += storage.total;
    if (storage.largest > layout::kMaxHandleSize) {
      errors.add(
          place, "schema",
          absl::StrCat("the collection ", name, " takes more than ", layout::kMaxHandleSize >> 20U,
                       " MiB with its defaults; split it into several"));
    } else if (total > kLargestTotal) {
      errors.add(
          place, "schema",
          absl::StrCat("with ", name, ", the collections take more than ", kLargestTotal >> 20U,
                       " MiB in the world; move long texts to files in assets/"));
      break;
    }
  }
  return errors;
}

}  // namespace

void check_size(content::Content& found) {
  if (found.diagnostics.error_count() > 0 || size_errors(found, false).error_count() == 0) return;
  const Diagnostics errors = size_errors(found, true);
  for (const Diagnostic& error : errors.all()) found.diagnostics.add(error);
}

}  // namespace holm::tools
