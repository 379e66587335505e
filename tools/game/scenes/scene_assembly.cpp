#include "tools/game/scenes/scene_assembly.hpp"

#include <algorithm>
#include <cstring>

#include "tools/game/scenes/scene.hpp"
#include "tools/game/values/value_copy.hpp"

namespace holm::tools {
namespace {

constexpr std::uint32_t kWithinCopy = 2;

bool holds_entities(const v1::Shape& shape) {
  return shape.kind() == v1::KIND_ENTITY ||
         (shape.has_element() && holds_entities(shape.element())) ||
         std::any_of(shape.fields().begin(), shape.fields().end(),
                     [](const v1::Field& field) { return holds_entities(field.shape()); });
}

layout::EntityId within_copy(layout::EntityId entity) {
  return entity == layout::kNullEntity ? entity
                                       : layout::make_entity(layout::index_of(entity), kWithinCopy);
}

void append_entity(v1::Snapshot::Table& table, std::uint32_t index) {
  const layout::EntityId entity = layout::make_entity(index, 1);
  table.mutable_entities()->append(reinterpret_cast<const char*>(&entity), sizeof entity);
}

}  // namespace

std::uint32_t SceneAssembly::use(const v1::Type& type) {
  const auto [known, added] = positions_.try_emplace(type.name(), positions_.size());
  if (added) {
    *snapshot_.add_types() = type;
    defaults_.push_back(default_in(*snapshot_.mutable_heap(), type));
    has_entities_.push_back(holds_entities(type.shape()));
  }
  return known->second;
}

const SceneAssembly::PrefabTemplate& SceneAssembly::template_of(const v1::Snapshot& prefab) {
  const auto [known, added] = templates_.try_emplace(&prefab);
  PrefabTemplate& prefab_template = known->second;
  if (!added) return prefab_template;
  for (const v1::Snapshot::Table& table : prefab.tables()) {
    PrefabTemplate::Rows rows;
    rows.indices.reserve(table.entities().size() / sizeof(layout::EntityId));
    for (std::size_t at = 0; at < table.entities().size(); at += sizeof(layout::EntityId)) {
      layout::EntityId entity = 0;
      std::memcpy(&entity, &table.entities()[at], sizeof entity);
      rows.indices.push_back(layout::index_of(entity));
    }
    // The root was added first, so it is the first row of its table.
    const bool has_root = rows.indices.front() == 0;
    for (int i = 0; i < table.types_size(); ++i) {
      const v1::Type& type = prefab.types(static_cast<int>(table.types(i)));
      const std::uint32_t position = use(type);
      std::string& column = rows.columns[position] = table.columns(i);
      ValueCopy{prefab.heap(), *snapshot_.mutable_heap(), within_copy}.adopt(type.shape(), column);
      if (has_root) {
        prefab_template.root[position] = column.substr(0, type.shape().size());
        column.erase(0, type.shape().size());
      }
      prefab_template.rest_bytes += column.size();
    }
    if (has_root) rows.indices.erase(rows.indices.begin());
    if (!rows.indices.empty()) prefab_template.rest.push_back(std::move(rows));
  }
  return prefab_template;
}

bool SceneAssembly::add(const Values& root, const PrefabTemplate* prefab_template,
                        std::uint32_t first, std::uint32_t size, std::uint32_t count) {
  if (count == 0) return true;
  v1::Snapshot::Table& roots = table_of(root);
  std::vector<v1::Snapshot::Table*> tables;
  if (prefab_template != nullptr) {
    tables.reserve(prefab_template->rest.size());
    for (const PrefabTemplate::Rows& rows : prefab_template->rest)
      tables.push_back(&table_of(rows.columns));
  }
  for (std::uint32_t start = first; start < first + (size * count); start += size) {
    append_entity(roots, start);
    append(roots, root, start, prefab_template != nullptr);
    for (std::size_t i = 0; prefab_template != nullptr && i < tables.size(); ++i) {
      for (const std::uint32_t index : prefab_template->rest[i].indices)
        append_entity(*tables[i], start + index);
      append(*tables[i], prefab_template->rest[i].columns, start, true);
    }
    if (snapshot_.heap().size() > kLargestSceneHeap) return false;
  }
  return true;
}

v1::Snapshot::Table& SceneAssembly::table_of(const Values& values) {
  std::vector<std::uint32_t> types;
  types.reserve(values.size());
  for (const auto& [type, value] : values) types.push_back(type);
  v1::Snapshot::Table*& table = tables_[types];
  if (table != nullptr) return *table;
  table = snapshot_.add_tables();
  for (const std::uint32_t type : types) {
    table->add_types(type);
    table->add_columns();
  }
  return *table;
}

void SceneAssembly::append(v1::Snapshot::Table& table, const Values& columns, std::uint32_t start,
                           bool is_copy) {
  const auto into_scene = [start](layout::EntityId entity) {
    if (layout::generation_of(entity) != kWithinCopy) return entity;
    return layout::make_entity(start + layout::index_of(entity), 1);
  };
  int position = 0;
  for (const auto& [type, values] : columns) {
    std::string& column = *table.mutable_columns(position++);
    column += values;
    if (!is_copy || !has_entities_[type]) continue;
    ValueCopy{snapshot_.heap(), *snapshot_.mutable_heap(), into_scene}.adopt(
        snapshot_.types(static_cast<int>(type)).shape(), std::span(column).last(values.size()));
  }
}

}  // namespace holm::tools
