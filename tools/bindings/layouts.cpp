#include "tools/bindings/layouts.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "holm/layout/handle.hpp"

namespace holm::tools {

std::uint32_t alignment(const v1::Shape& shape) {
  if (shape.kind() >= v1::KIND_STRING) return alignof(layout::Handle);
  if (shape.kind() == v1::KIND_ARRAY) return alignment(shape.element());
  std::uint32_t largest = shape.kind() == v1::KIND_STRUCT ? 1 : shape.size();
  for (const v1::Field& field : shape.fields()) {
    largest = std::max(largest, alignment(field.shape()));
  }
  return largest;
}

std::string layout_key(const v1::Shape& shape) {
  std::string key = absl::StrCat(shape.kind(), ":", shape.size(), "(");
  for (const v1::Field& field : shape.fields()) {
    absl::StrAppend(&key, field.name(), "@", field.offset(), layout_key(field.shape()));
  }
  for (const v1::Enumerator& one : shape.enumerators()) {
    absl::StrAppend(&key, one.name(), "=", one.value(), ",");
  }
  return absl::StrCat(key, shape.has_element() ? layout_key(shape.element()) : "", ")");
}

}  // namespace holm::tools
