#include "tools/prepare/models/scene_fields.hpp"

#include <cstring>
#include <span>

#include "holm/layout/handle.hpp"
#include "tools/game/scenes/scene.hpp"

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

/// -1 if the table has none of that type.
int column_of(const v1::Snapshot& scene, const v1::Snapshot::Table& table, std::string_view type) {
  for (int column = 0; column < table.types_size(); ++column) {
    if (scene.types(static_cast<int>(table.types(column))).name() == type) return column;
  }
  return -1;
}

layout::EntityId entity_in_row(const std::string& entities, std::size_t row) {
  layout::EntityId entity = layout::kNullEntity;
  std::memcpy(&entity, &entities[row * sizeof entity], sizeof entity);
  return entity;
}

}  // namespace

void each_text(const v1::Snapshot& scene, const TextField& field,
               const std::function<void(const FieldText&)>& visit) {
  for (const v1::Snapshot::Table& table : scene.tables()) {
    const int column = column_of(scene, table, field.type);
    if (column < 0) continue;
    const int parents = column_of(scene, table, kParentType);
    const v1::Shape& shape = scene.types(static_cast<int>(table.types(column))).shape();
    const std::string_view values = table.columns(column);
    for (std::size_t row = 0; row < table.entities().size() / sizeof(layout::EntityId); ++row) {
      std::vector<std::string> texts;
      collect_texts(shape, values.substr(row * shape.size(), shape.size()), scene.heap(),
                    field.path, texts);
      const layout::EntityId parent =
          parents < 0 ? layout::kNullEntity : entity_in_row(table.columns(parents), row);
      for (std::string& text : texts)
        visit({entity_in_row(table.entities(), row), parent, std::move(text)});
    }
  }
}

}  // namespace holm::tools
