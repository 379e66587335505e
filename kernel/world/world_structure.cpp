// Spawning, despawning, and moving entities between tables.
#include <algorithm>
#include <set>

#include "absl/container/inlined_vector.h"
#include "kernel/world/commands.hpp"
#include "kernel/world/world.hpp"

namespace holm::ecs {
namespace {

constexpr std::size_t kShortestBatch = 8;
// A parent cuts a batch of despawns short, so what is looked at beyond it may be wasted.
constexpr std::size_t kLongestLook = 64;

using Pointers = absl::InlinedVector<const std::byte*, 16>;

const Values* find_values(std::span<const Values> components, TypeId type) {
  const auto found = std::ranges::find(components, type, &Values::type);
  return found == components.end() ? nullptr : &*found;
}

}  // namespace

/// Moves entities to the table that has some components more or fewer than their own. Entities that
/// follow each other mostly share a table, so it keeps the last route.
class World::Mover {
 public:
  Mover(World& world, std::span<const Values> added, std::span<const TypeId> removed)
      : world_(world), added_(added), removed_(removed) {}

  /// Components that the entity gains take the `nth` of the added values.
  void move(EntityId entity, Location from, std::size_t nth) {
    if (from.table != from_) find_route(*from.table);
    if (to_ == from_) return;
    for (std::size_t column = 0; column < sources_.size(); ++column) {
      const Source& source = sources_[column];
      row_[column] = source.added == nullptr ? from_->value(source.column, from.row)
                                             : source.added->data + (nth * source.size);
    }
    to_->append({&entity, 1}, row_);
    from_->remove(from.row);
    world_.has_empty_tables_ |= from_->rows() == 0;
    for (const TypeId type : gained_) world_.feeds_.on_added(type, {&entity, 1});
    for (const TypeId type : lost_) world_.feeds_.on_removed(type, {&entity, 1});
  }

  /// Moves a batch that begins with the `nth` entity, and gives its length; 0 if it is short.
  std::size_t move_many(std::span<const EntityId> entities, Table& from, std::size_t nth) {
    if (nth < single_until_ || entities.size() - nth < kShortestBatch) return 0;
    if (&from != from_) find_route(from);
    if (to_ == from_ || gained_.size() < added_.size()) return 0;
    entities = entities.subspan(nth, world_.batch_of(entities.subspan(nth), from));
    single_until_ = nth + entities.size();
    if (entities.size() < kShortestBatch) return 0;
    world_.move_batch(entities, from, *to_, added_, nth);
    world_.has_empty_tables_ |= from.rows() == 0;
    for (const TypeId type : gained_) world_.feeds_.on_added(type, entities);
    for (const TypeId type : lost_) world_.feeds_.on_removed(type, entities);
    return entities.size();
  }

 private:
  struct Source {
    const Values* added;  // If null, the value comes from `column` of the old table.
    std::size_t size;
    std::size_t column;
  };

  void find_route(Table& from) {
    std::vector<TypeId> types;
    gained_.clear();
    lost_.clear();
    for (const TypeId type : from.types()) {
      if (std::ranges::find(removed_, type) == removed_.end()) {
        types.push_back(type);
      } else {
        lost_.push_back(type);
      }
    }
    for (const Values& values : added_) {
      if (!from.column_of(values.type)) gained_.push_back(values.type);
    }
    types.insert(types.end(), gained_.begin(), gained_.end());
    std::ranges::sort(types);

    from_ = &from;
    std::vector<std::string> unsaved = from.unsaved();
    for (const Values& values : added_)
      std::erase(unsaved, world_.registry_.type(values.type).name);
    for (const TypeId type : removed_) std::erase(unsaved, world_.registry_.type(type).name);
    to_ = &world_.table_for(types, unsaved);
    sources_.clear();
    for (const TypeId type : types) {
      const std::optional<std::size_t> column = from.column_of(type);
      sources_.push_back({column ? nullptr : find_values(added_, type),
                          world_.registry_.layout(type).size, column.value_or(0)});
    }
    row_.resize(types.size());
  }

  World& world_;
  std::span<const Values> added_;
  std::span<const TypeId> removed_;
  std::size_t single_until_ = 0;
  Table* from_ = nullptr;
  Table* to_ = nullptr;
  absl::InlinedVector<Source, 16> sources_;
  absl::InlinedVector<TypeId, 4> gained_;
  absl::InlinedVector<TypeId, 4> lost_;
  Pointers row_;
};

Table& World::table_for(const std::vector<TypeId>& types, const std::vector<std::string>& unsaved) {
  Table*& table = tables_by_types_[unsaved][types];
  if (table == nullptr) {
    auto made = std::make_unique<Table>(storage_, types, unsaved);
    table = made.get();
    const auto place = static_cast<std::ptrdiff_t>(place_for(*table));
    tables_.insert(tables_.begin() + place, std::move(made));
    note_table_change(*table);
  }
  return *table;
}

void World::note_table_change(const Table& table) {
  ++tables_version_;
  last_table_change_.resize(registry_.size());
  for (const TypeId type : table.types()) last_table_change_[type] = tables_version_;
}

// At the end, unless it would be one with another table in the game that was saved.
std::size_t World::place_for(const Table& table) const {
  if (tables_by_types_.size() == 1 && table.unsaved().empty()) return tables_.size();
  const auto names_of = [&](const Table& one) {
    std::set<std::string> names(one.unsaved().begin(), one.unsaved().end());
    for (const TypeId type : one.types()) names.insert(registry_.type(type).name);
    return names;
  };
  const std::set<std::string> names = names_of(table);
  for (std::size_t place = tables_.size(); place > 0; --place) {
    const Table& other = *tables_[place - 1];
    if (other.unsaved() != table.unsaved() &&
        other.types().size() + other.unsaved().size() == names.size() && names_of(other) == names)
      return place;
  }
  return tables_.size();
}

void World::spawn(std::span<const EntityId> entities, std::span<const Values> components,
                  const std::vector<std::string>& unsaved) {
  if (entities.empty()) return;
  std::vector<TypeId> types;
  types.reserve(components.size());
  for (const Values& values : components) {
    types.push_back(values.type);
    note_requirements(values.type, entities);
  }
  std::ranges::sort(types);
  Pointers columns;
  for (const TypeId type : types) {
    columns.push_back(find_values(components, type)->data);
    feeds_.on_added(type, entities);
  }
  table_for(types, unsaved).append(entities, columns);
}

void World::link(std::span<const EntityId> spawned) {
  std::vector<EntityId> orphans;
  for (const EntityId child : spawned) {
    const std::byte* value = find(child, kParent);
    if (value == nullptr) continue;
    const auto parent = load<EntityId>(value);
    if (parent == layout::kNullEntity) {
      remove({&child, 1}, {&kParent, 1});
    } else if (storage_.index.find(parent) == nullptr) {
      orphans.push_back(child);
    } else if (!link_to(child, parent)) {
      ++dropped_.cycles;
      remove({&child, 1}, {&kParent, 1});
    }
  }
  dropped_.dead += orphans.size();
  despawn(orphans);
}

void World::despawn(std::span<const EntityId> entities) {
  unsettled_.has_despawns |= !entities.empty();
  for (std::size_t nth = 0; nth < entities.size(); ++nth) {
    const EntityId entity = entities[nth];
    const std::optional<Location> at = locate(entity);
    if (!at) {
      ++dropped_.dead;
      continue;
    }
    if (entities.size() - nth >= kShortestBatch && !at->table->column_of(kParent) &&
        !hierarchy_.has_children(entity)) {
      auto batch = entities.subspan(nth);
      if (hierarchy_.size() > 0)
        batch = batch.first(std::min<std::size_t>(batch.size(), kLongestLook));
      batch = batch.first(batch_of(batch, *at->table));
      const auto parent =
          std::ranges::find_if(batch, [&](EntityId each) { return hierarchy_.has_children(each); });
      batch = batch.first(parent - batch.begin());
      if (batch.size() >= kShortestBatch) {
        destroy_batch(batch, *at->table);
        nth += batch.size() - 1;
        continue;
      }
    }
    const std::vector<EntityId> descendants = hierarchy_.descendants(entity);
    destroy(entity);
    for (const EntityId descendant : descendants) destroy(descendant);
  }
}

void World::destroy(EntityId entity) {
  const auto [table, row] = *locate(entity);
  for (const TypeId type : table->types()) feeds_.on_removed(type, {&entity, 1});
  if (table->column_of(kParent)) unlink(entity);
  table->remove(row);
  has_empty_tables_ |= table->rows() == 0;
  storage_.index.release(entity);
}

void World::add(std::span<const EntityId> entities, std::span<const Values> components) {
  const Values* parents = find_values(components, kParent);
  for (const Values& values : components) note_requirements(values.type, entities);
  Mover mover(*this, components, {});
  for (std::size_t nth = 0; nth < entities.size(); ++nth) {
    const EntityId entity = entities[nth];
    const std::optional<Location> at = locate(entity);
    const EntityId parent =
        parents == nullptr ? entity : load<EntityId>(parents->data + (nth * sizeof(EntityId)));
    if (!at || storage_.index.find(parent) == nullptr) {
      ++dropped_.dead;
      continue;
    }
    if (const std::size_t moved =
            parents == nullptr ? mover.move_many(entities, *at->table, nth) : 0) {
      nth += moved - 1;
      continue;
    }
    if (parents != nullptr && !link_to(entity, parent)) {
      ++dropped_.cycles;
      continue;
    }
    for (const Values& values : components) {
      const std::optional<std::size_t> column = at->table->column_of(values.type);
      const ColumnStore* store = column ? at->table->store(*column) : nullptr;
      if (store == nullptr) continue;
      if (values.may_replace || values.type == kParent) {
        replace(*at, entity, *column, values.data + (nth * store->value_size()));
      } else {
        ++dropped_.not_replaced;
      }
    }
    mover.move(entity, *at, nth);
  }
}

void World::replace(Location at, EntityId entity, std::size_t column, const std::byte* value) {
  const TypeId type = at.table->types()[column];
  if (registry_.layout(type).equal(at.table->value(column, at.row), value)) return;
  at.table->write(column, at.row, value);
  feeds_.on_changed(type, entity);
}

void World::remove(std::span<const EntityId> entities, std::span<const TypeId> types) {
  const bool unlinks = std::ranges::find(types, kParent) != types.end();
  Mover mover(*this, {}, types);
  for (std::size_t nth = 0; nth < entities.size(); ++nth) {
    const std::optional<Location> at = locate(entities[nth]);
    if (!at) {
      ++dropped_.dead;
    } else if (const std::size_t moved = unlinks ? 0 : mover.move_many(entities, *at->table, nth)) {
      nth += moved - 1;
    } else {
      if (unlinks) unlink(entities[nth]);
      mover.move(entities[nth], *at, 0);
    }
  }
}

void World::set_resource(TypeId type, const std::byte* value) {
  resources_.at(type)->write(0, 0, value);
}

void World::trim() {
  for (const auto& store : storage_.stores) {
    if (store) store->trim();
  }
  rows_ = std::vector<std::uint32_t>();
  feeds_.trim();
  CommandList::trim();
}

void World::clean_up() {
  settle();
  if (std::exchange(has_empty_tables_, false)) {
    stale_.forget_empty_tables();
    std::erase_if(tables_, [&](const std::unique_ptr<Table>& table) {
      if (table->rows() > 0) return false;
      tables_by_types_[table->unsaved()].erase(table->types());
      note_table_change(*table);
      return true;
    });
    std::erase_if(tables_by_types_, [](const auto& tables) { return tables.second.empty(); });
  }
  if (heap_.wants_sweep()) collect_garbage();
}

}  // namespace holm::ecs
