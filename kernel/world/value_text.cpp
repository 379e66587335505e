#include "kernel/world/value_text.hpp"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace holm::ecs {
namespace {

constexpr std::size_t kLongestText = 300;

std::string number_text(const Shape& shape, const std::byte* value) {
  const Kind kind = shape.kind == Kind::kEnum ? shape.element[0].kind : shape.kind;
  if (kind == Kind::kF32) return absl::StrCat(load<float>(value));
  if (kind == Kind::kF64) return absl::StrCat(load<double>(value));
  const std::int64_t number = load_integer(kind, value);
  if (kind == Kind::kBool) return number != 0 ? "true" : "false";
  const auto named = std::ranges::find(shape.enumerators, number, &Enumerator::value);
  if (named != shape.enumerators.end()) return named->name;
  return kind == Kind::kU64 ? absl::StrCat(static_cast<std::uint64_t>(number))
                            : absl::StrCat(number);
}

void append_text(std::string& text, const Shape& shape, const std::byte* value, const Heap& heap) {
  if (text.size() > kLongestText) return;
  if (shape.kind <= Kind::kEnum) {
    text += number_text(shape, value);
  } else if (shape.kind == Kind::kEntity) {
    text += entity_text(load<EntityId>(value));
  } else if (shape.kind == Kind::kStruct) {
    text += '{';
    for (const Field& field : shape.fields) {
      absl::StrAppend(&text, &field == shape.fields.data() ? "" : ", ", field.name, ": ");
      append_text(text, field.shape, value + field.offset, heap);
    }
    text += '}';
  } else if (shape.kind == Kind::kString) {
    const Bytes bytes = heap.read(load<Handle>(value));
    const absl::string_view start(reinterpret_cast<const char*>(bytes.data()),
                                  std::min(bytes.size(), kLongestText));
    absl::StrAppend(&text, "\"", absl::Utf8SafeCEscape(start), "\"");
  } else {
    const Bytes all =
        shape.kind == Kind::kList ? heap.read(load<Handle>(value)) : Bytes(value, shape.size);
    text += '[';
    for (std::size_t at = 0; at < all.size() && text.size() <= kLongestText;
         at += shape.element[0].size) {
      if (at > 0) text += ", ";
      append_text(text, shape.element[0], &all[at], heap);
    }
    text += ']';
  }
}

}  // namespace

std::string value_text(const Shape& shape, const std::byte* value, const Heap& heap) {
  std::string text;
  append_text(text, shape, value, heap);
  if (text.size() <= kLongestText) return text;
  std::size_t end = kLongestText;
  while ((static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U && end > 0) --end;
  return text.substr(0, end) + "...";
}

std::string entity_text(EntityId entity) {
  if (entity == layout::kNullEntity) return "null";
  return absl::StrCat(layout::index_of(entity), "v", layout::generation_of(entity));
}

}  // namespace holm::ecs
