// What follows from changes to the structure. It waits until all the commands of a wave have been
// applied, so that a component which a later command adds comes before a required default.
#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <unordered_set>

#include "kernel/world/world.hpp"

namespace holm::ecs {
namespace {

template <typename Visit>
void for_each_target(const World& world, const TypeRules::Reference& field, const Visit& visit) {
  const std::size_t size = world.registry().layout(field.type).size;
  for (const ColumnRef ref : world.columns_of(field.type)) {
    for (const Table::Chunk& chunk : ref.table->chunks()) {
      const std::byte* value = ref.table->values(ref.column, chunk).data() + field.offset;
      for (const EntityId holder : ref.table->entities(chunk)) {
        if (const auto target = load<EntityId>(value); target != layout::kNullEntity)
          visit(holder, target);
        value += size;
      }
    }
  }
}

}  // namespace

void World::settle() {
  if (!unsettled_.requiring.empty()) add_required();
  if (std::exchange(unsettled_.has_despawns, false) && !rules_.references.empty()) {
    despawn_dependants();
    for (const TypeRules::Reference& field : rules_.references) {
      if (field.action != TypeRules::OnDespawn::kDespawn) forget_dead(field);
    }
  }
  if (unsettled_.has_all_parents || !unsettled_.parents.empty()) update_children();
}

void World::note_requirements(TypeId type, std::span<const EntityId> entities) {
  if (!rules_.required.contains(type)) return;
  auto& noted = unsettled_.requiring;
  if (noted.empty() || noted.back().first != type) noted.emplace_back(type, 0);
  noted.back().second.insert(noted.back().second.end(), entities.begin(), entities.end());
}

// What it adds may have requirements of its own.
void World::add_required() {
  const auto has = [&](EntityId entity, TypeId type) {
    const std::optional<Location> at = locate(entity);
    return at && at->table->column_of(type);
  };
  while (!unsettled_.requiring.empty()) {
    for (const auto& [type, entities] : std::exchange(unsettled_.requiring, {})) {
      for (const TypeId required : rules_.required[type]) {
        const std::string value = default_of(required);
        std::vector<EntityId> lacking;
        std::string values;
        for (const EntityId entity : entities) {
          if (!has(entity, type) || has(entity, required)) continue;
          lacking.push_back(entity);
          values += value;
        }
        const Values defaults{required, bytes_of(values).data()};
        if (!lacking.empty()) add(lacking, {&defaults, 1});
      }
    }
  }
}

std::vector<EntityId> World::holders_of_dead(const TypeRules::Reference& field) const {
  std::vector<EntityId> holders;
  for_each_target(*this, field, [&](EntityId holder, EntityId target) {
    if (storage_.index.find(target) == nullptr) holders.push_back(holder);
  });
  return holders;
}

void World::despawn_dependants() {
  std::vector<TypeRules::Reference> fields = rules_.references;
  std::erase_if(fields,
                [](const auto& field) { return field.action != TypeRules::OnDespawn::kDespawn; });
  std::vector<EntityId> ending;
  for (const auto& field : fields) std::ranges::copy(holders_of_dead(field), back_inserter(ending));
  if (ending.empty()) return;

  // With this index, a long chain takes one pass.
  std::unordered_map<EntityId, std::vector<EntityId>> holders;
  for (const auto& field : fields) {
    for_each_target(*this, field,
                    [&](EntityId holder, EntityId target) { holders[target].push_back(holder); });
  }
  for (std::size_t next = 0; next < ending.size(); ++next) {
    const EntityId entity = ending[next];
    if (!locate(entity)) continue;
    std::vector<EntityId> family = hierarchy_.descendants(entity);
    family.push_back(entity);
    for (const EntityId member : family) std::ranges::copy(holders[member], back_inserter(ending));
    despawn({&entity, 1});
  }
  unsettled_.has_despawns = false;
}

void World::forget_dead(const TypeRules::Reference& field) {
  const std::vector<EntityId> holders = holders_of_dead(field);
  if (field.action == TypeRules::OnDespawn::kRemove) return remove(holders, {&field.type, 1});
  for (const EntityId holder : holders) {
    const bool is_resource = holder == layout::kNullEntity;
    const Location at =
        is_resource ? Location{resources_.at(field.type).get(), 0} : *locate(holder);
    const std::size_t column = *at.table->column_of(field.type);
    const std::byte* const old = at.table->value(column, at.row);
    std::vector<std::byte> value(old, old + registry_.layout(field.type).size);
    std::fill_n(&value[field.offset], sizeof(EntityId), std::byte{});
    replace(at, holder, column, value.data());
  }
}

bool World::link_to(EntityId child, EntityId parent) {
  const EntityId former = lists_children_ ? hierarchy_.parent_of(child) : layout::kNullEntity;
  if (!hierarchy_.link(child, parent)) return false;
  if (former != layout::kNullEntity) unsettled_.parents.try_emplace(former);
  if (lists_children_) unsettled_.parents[parent].push_back(child);
  return true;
}

void World::unlink(EntityId child) {
  if (lists_children_) unsettled_.parents.try_emplace(hierarchy_.parent_of(child));
  hierarchy_.unlink(child);
}

std::vector<EntityId> World::listed_children(EntityId parent) const {
  const std::byte* const value = find(parent, kChildren);
  const Bytes bytes = value == nullptr ? Bytes() : heap_.read(load<Handle>(value));
  std::vector<EntityId> children(bytes.size() / sizeof(EntityId));
  std::ranges::copy(bytes.first(children.size() * sizeof(EntityId)),
                    reinterpret_cast<std::byte*>(children.data()));
  return children;
}

void World::update_children() {
  // Children that were linked while no list was kept go by their ids.
  std::map<EntityId, std::vector<EntityId>> unlisted;
  if (std::exchange(unsettled_.has_all_parents, false)) {
    for (const auto& [parent, child] : hierarchy_.links()) unlisted[parent].push_back(child);
    for (const auto& [parent, children] : unlisted) unsettled_.parents.try_emplace(parent);
    for (const EntityId parent : entities_with(kChildren)) unsettled_.parents.try_emplace(parent);
  }
  for (const auto& [parent, linked] : std::exchange(unsettled_.parents, {})) {
    if (!locate(parent)) continue;
    std::vector<EntityId> all = unlisted[parent];
    std::ranges::copy(listed_children(parent), back_inserter(all));
    std::ranges::copy(linked, back_inserter(all));

    // The last place of each counts.
    std::vector<EntityId> children;
    std::unordered_set<EntityId> seen;
    for (auto child = all.rbegin(); child != all.rend(); ++child) {
      if (hierarchy_.parent_of(*child) == parent && seen.insert(*child).second)
        children.push_back(*child);
    }
    std::ranges::reverse(children);
    const Handle list = heap_.intern(std::as_bytes(std::span(children)));
    const Values value{kChildren, reinterpret_cast<const std::byte*>(&list)};
    children.empty() ? remove({&parent, 1}, {&kChildren, 1}) : add({&parent, 1}, {&value, 1});
  }
}

}  // namespace holm::ecs
