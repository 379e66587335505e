#include "tools/prepare/models/scene_fields.hpp"

#include <cstring>
#include <span>

#include "holm/layout/entity.hpp"
#include "holm/layout/handle.hpp"

namespace holm::tools {
namespace {

void collect_texts(const v1::Shape& shape, std::string_view value, std::string_view heap,
                   std::span<const std::string> path, std::vector<std::string>& texts) {
  if (shape.kind() == v1::KIND_STRING || shape.kind() == v1::KIND_LIST) {
    layout::Handle handle;
    std::memcpy(&handle, value.data(), sizeof handle);
    if (handle.size == 0) return;
    value = heap.substr(offset_of(handle), handle.size);
  }
  if (shape.kind() == v1::KIND_STRING && path.empty()) texts.emplace_back(value);
  if (shape.kind() == v1::KIND_LIST || shape.kind() == v1::KIND_ARRAY) {
    const std::size_t size = shape.element().size();
    for (std::size_t at = 0; at < value.size(); at += size)
      collect_texts(shape.element(), value.substr(at, size), heap, path, texts);
  }
  for (const v1::Field& field : shape.fields()) {
    if (path.empty() || field.name() != path.front()) continue;
    collect_texts(field.shape(), value.substr(field.offset(), field.shape().size()), heap,
                  path.subspan(1), texts);
  }
}

const v1::Type& type_of_column(const v1::Snapshot& scene, const v1::Snapshot::Table& table,
                               int column) {
  return scene.types(static_cast<int>(table.types(column)));
}

}  // namespace

void each_entity_with(const v1::Snapshot& scene, const std::vector<TextField>& fields,
                      const std::function<void(const FieldTexts&)>& visit) {
  for (const v1::Snapshot::Table& table : scene.tables()) {
    std::vector<int> columns(fields.size(), -1);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      for (int column = 0; column < table.types_size(); ++column) {
        if (type_of_column(scene, table, column).name() == fields[i].type) columns[i] = column;
      }
    }
    if (columns.front() < 0) continue;
    for (std::size_t row = 0; row < table.entities().size() / sizeof(layout::EntityId); ++row) {
      FieldTexts texts(fields.size());
      for (std::size_t i = 0; i < fields.size(); ++i) {
        if (columns[i] < 0) continue;
        const v1::Shape& shape = type_of_column(scene, table, columns[i]).shape();
        const std::string_view values = table.columns(columns[i]);
        collect_texts(shape, values.substr(row * shape.size(), shape.size()), scene.heap(),
                      fields[i].path, texts[i]);
      }
      visit(texts);
    }
  }
}

}  // namespace holm::tools
