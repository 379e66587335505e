#include "tools/game/values/value_copy.hpp"

#include <cstring>

#include "holm/layout/command.hpp"
#include "holm/layout/handle.hpp"
#include "holm/v1/types.pb.h"

namespace holm::tools {
namespace {

void adopt_handle(const ValueCopy& copy, const v1::Shape& shape, char* value) {
  layout::Handle handle;
  std::memcpy(&handle, value, sizeof handle);
  if (handle.size == 0) return;
  std::string bytes = copy.from.substr(offset_of(handle), handle.size);
  if (shape.kind() == v1::KIND_LIST) copy.adopt(shape.element(), bytes);
  if (&copy.from != &copy.to || copy.from.compare(offset_of(handle), handle.size, bytes) != 0) {
    store_in(copy.to, bytes, value);
  }
}

std::string copy_default(std::string& heap, const v1::Shape& shape, const v1::Values& given) {
  std::string value = given.data();
  value.resize(shape.size());
  ValueCopy{given.heap(), heap}.adopt(shape, value);
  return value;
}

}  // namespace

void store_in(std::string& heap, std::string_view bytes, char* out) {
  layout::Handle handle{};
  if (!bytes.empty()) {
    heap.resize(layout::padded(heap.size()));
    handle = layout::local_handle(heap.size(), bytes.size());
    heap += bytes;
    heap.resize(layout::padded(heap.size()));
  }
  std::memcpy(out, &handle, sizeof handle);
}

std::string default_in(std::string& heap, const v1::Type& type) {
  return copy_default(heap, type.shape(), type.default_value());
}

std::string default_in(std::string& heap, const v1::Shape& element) {
  if (element.kind() != v1::KIND_ARRAY) return copy_default(heap, element, element.default_value());
  const std::string one = default_in(heap, element.element());
  std::string all;
  while (all.size() < element.size()) all += one;
  return all;
}

void ValueCopy::adopt(const v1::Shape& shape, std::span<char> values) const {
  for (std::size_t at = 0; at < values.size(); at += shape.size()) {
    const std::span<char> value = values.subspan(at, shape.size());
    for (const v1::Field& field : shape.fields()) {
      adopt(field.shape(), value.subspan(field.offset(), field.shape().size()));
    }
    if (shape.kind() == v1::KIND_ARRAY) {
      adopt(shape.element(), value);
    } else if (shape.kind() == v1::KIND_STRING || shape.kind() == v1::KIND_LIST) {
      adopt_handle(*this, shape, value.data());
    } else if (shape.kind() == v1::KIND_ENTITY && rename) {
      layout::EntityId entity = 0;
      std::memcpy(&entity, value.data(), sizeof entity);
      entity = rename(entity);
      std::memcpy(value.data(), &entity, sizeof entity);
    }
  }
}

}  // namespace holm::tools
