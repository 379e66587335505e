#include "kernel/world/schema.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace holm::ecs {
namespace {

struct KindFacts {
  const char* name;
  std::uint32_t size;  // 0 where the shape decides.
  std::uint32_t alignment;
};

constexpr std::array<KindFacts, 17> kKinds{{
    {"bool", 1, 1},
    {"i8", 1, 1},
    {"i16", 2, 2},
    {"i32", 4, 4},
    {"i64", 8, 8},
    {"u8", 1, 1},
    {"u16", 2, 2},
    {"u32", 4, 4},
    {"u64", 8, 8},
    {"f32", 4, 4},
    {"f64", 8, 8},
    {"an enum", 0, 1},
    {"an entity", 8, 8},
    {"an array", 0, 1},
    {"a struct", 0, 1},
    {"a string", 8, 4},
    {"a list", 8, 4},
}};

const KindFacts& facts(Kind kind) { return kKinds.at(static_cast<std::size_t>(kind) - 1); }

bool is_identifier(std::string_view name) {
  return !name.empty() && !absl::ascii_isdigit(name.front()) &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

std::uint32_t alignment_of(const Shape& shape) {
  if (shape.kind == Kind::kEnum || shape.kind == Kind::kArray) {
    return alignment_of(shape.element.front());
  }
  std::uint32_t alignment = facts(shape.kind).alignment;
  for (const Field& field : shape.fields) {
    alignment = std::max(alignment, alignment_of(field.shape));
  }
  return alignment;
}

absl::Status fault(const std::string& path, const std::string& cause) {
  return absl::InvalidArgumentError(absl::StrCat(path, " ", cause));
}

absl::Status validate_shape(const Shape& shape, const std::string& path, int depth);

absl::Status validate_fields(const Shape& shape, const std::string& path, int depth) {
  std::set<std::string_view> names;
  std::uint64_t end = 0;
  for (const Field& field : shape.fields) {
    const std::string inner = absl::StrCat(path, ".", field.name);
    if (!is_identifier(field.name)) return fault(inner, "is not a valid name for a field");
    if (!names.insert(field.name).second) return fault(inner, "is declared twice");
    if (auto status = validate_shape(field.shape, inner, depth + 1); !status.ok()) return status;
    if (field.offset < end) return fault(inner, "starts before the field ahead of it ends");
    if (field.offset % alignment_of(field.shape) != 0) return fault(inner, "is not aligned");
    end = std::uint64_t{field.offset} + field.shape.size;
    if (end > shape.size) return fault(inner, "reaches past the end of its struct");
  }
  if (shape.fields.empty() && shape.size != 0) return fault(path, "has a size but no fields");
  if (shape.size % alignment_of(shape) != 0) {
    return fault(path, "has a size that is no multiple of its alignment");
  }
  return absl::OkStatus();
}

absl::Status validate_shape(const Shape& shape, const std::string& path, int depth) {
  if (depth > kMaxShapeDepth) {
    return fault(path, absl::StrCat("nests more than ", kMaxShapeDepth, " deep"));
  }
  if (shape.kind < Kind::kBool || shape.kind > Kind::kList) return fault(path, "has no known kind");
  if (shape.size > kMaxShapeSize) {
    return fault(path, absl::StrCat("takes ", shape.size, " bytes, and the limit is ",
                                    kMaxShapeSize, "; use a list"));
  }
  if (depth > 0 && shape.size == 0) return fault(path, "is empty, which only a whole type may be");

  const bool has_element =
      shape.kind == Kind::kEnum || shape.kind == Kind::kArray || shape.kind == Kind::kList;
  if (shape.element.size() != (has_element ? 1 : 0)) {
    return fault(path, has_element ? "lacks an element" : "cannot have an element");
  }
  if (shape.kind == Kind::kStruct) return validate_fields(shape, path, depth);
  if (!shape.fields.empty()) return fault(path, "has fields, but is not a struct");

  std::uint64_t size = facts(shape.kind).size;
  if (has_element) {
    const Shape& element = shape.element.front();
    if (auto status = validate_shape(element, path + "[]", depth + 1); !status.ok()) return status;
    if (shape.kind == Kind::kArray) size = std::uint64_t{element.size} * shape.count;
    if (shape.kind == Kind::kEnum) {
      if (element.kind < Kind::kI8 || element.kind > Kind::kU64) {
        return fault(path, "is an enum that is not stored as an integer");
      }
      size = element.size;
    }
  }
  if (shape.size == size) return absl::OkStatus();
  return fault(path, absl::StrCat("is said to take ", shape.size, " bytes, but takes ", size));
}

template <typename Named>
const Named* find_named(const std::vector<Named>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  return found == items.end() ? nullptr : &*found;
}

std::optional<std::string> difference(const Shape& actual, const Shape& used,
                                      const std::string& path) {
  if (actual.kind != used.kind) {
    return absl::StrCat(path, " is ", facts(actual.kind).name, ", not ", facts(used.kind).name);
  }
  if (actual.kind == Kind::kArray && actual.count != used.count) {
    return absl::StrCat(path, " has ", actual.count, " elements, not ", used.count);
  }
  for (const Enumerator& enumerator : used.enumerators) {
    const Enumerator* same = find_named(actual.enumerators, enumerator.name);
    if (same == nullptr || same->value != enumerator.value) {
      return absl::StrCat(path, " has no value ", enumerator.name, " = ", enumerator.value);
    }
  }
  if (!actual.element.empty()) return difference(actual.element[0], used.element[0], path + "[]");

  for (const Field& field : actual.fields) {
    if (find_named(used.fields, field.name) == nullptr) {
      return absl::StrCat(path, " also has the field ", field.name);
    }
  }
  for (const Field& field : used.fields) {
    if (find_named(actual.fields, field.name) == nullptr) {
      return absl::StrCat(path, " has no field ", field.name);
    }
  }
  for (const Field& field : used.fields) {
    const Field& same = *find_named(actual.fields, field.name);
    const std::string inner = absl::StrCat(path, ".", field.name);
    if (auto found = difference(same.shape, field.shape, inner)) return found;
    if (same.offset != field.offset) {
      return absl::StrCat(inner, " is at byte ", same.offset, ", not ", field.offset);
    }
  }
  if (actual.size == used.size) return std::nullopt;
  return absl::StrCat(path, " takes ", actual.size, " bytes, not ", used.size);
}

}  // namespace

absl::Status validate(const Type& type) {
  const std::string_view name = type.name;
  const std::string_view package = package_of(name);
  if (package.size() == name.size() || !is_package_name(package) ||
      !is_identifier(name.substr(package.size() + 1))) {
    return fault('"' + type.name + '"', "is not a type name of the form package.Name");
  }
  if (type.role < Role::kComponent || type.role > Role::kOptions) {
    return fault(type.name, "has no known role");
  }
  if (type.shape.kind != Kind::kStruct) return fault(type.name, "is not a struct");
  if (!type.default_value.empty() && type.default_value.size() != type.shape.size) {
    return fault(type.name, "has a default of the wrong size");
  }
  return validate_shape(type.shape, type.name, 0);
}

std::optional<std::string> layout_difference(const Type& actual, const Type& used) {
  if (actual.role != used.role) {
    return actual.name + " is no " + std::string(role_name(used.role));
  }
  return difference(actual.shape, used.shape, actual.name);
}

bool is_setting(const Type& type) {
  return type.role == Role::kResource &&
         std::ranges::count(type.attributes, "setting", &Attribute::name) > 0;
}

std::string_view package_of(std::string_view full_name) {
  return full_name.substr(0, full_name.find('.'));
}

bool is_package_name(std::string_view name) {
  return !name.empty() && absl::ascii_islower(name.front()) &&
         std::ranges::all_of(name, [](char c) {
           return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '_' || c == '-';
         });
}

absl::StatusOr<FieldPlace> find_field(const Type& type, std::string_view path) {
  FieldPlace place{0, &type.shape};
  if (path.empty()) return place;
  const std::vector<std::string> steps = absl::StrSplit(std::string(path), '.');
  for (const std::string& step : steps) {
    const Shape& shape = *place.shape;
    std::uint32_t index = 0;
    if (const Field* field = find_named(shape.fields, step)) {
      place = {place.offset + field->offset, &field->shape};
    } else if (shape.kind == Kind::kArray && absl::SimpleAtoi(step, &index) &&
               index < shape.count) {
      place = {place.offset + (index * shape.element[0].size), shape.element.data()};
    } else {
      return fault(type.name, "has no field " + std::string(path));
    }
  }
  return place;
}

std::string_view kind_name(Kind kind) { return facts(kind).name; }

std::string_view role_name(Role role) {
  constexpr std::array kNames{"component", "resource", "event", "message", "set of options"};
  return kNames.at(static_cast<std::size_t>(role) - 1);
}

}  // namespace holm::ecs
