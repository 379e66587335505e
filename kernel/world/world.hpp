// The entities, resources and events of one game, in memory that plugins can map.
//
// Two things change it. Runs write columns in place; each such write is then either committed or
// rolled back. Everything else goes through the methods here, between runs, and is committed at
// once.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernel/world/registry.hpp"
#include "kernel/world/storage/copy_queue.hpp"
#include "kernel/world/storage/feeds.hpp"
#include "kernel/world/storage/heap.hpp"
#include "kernel/world/storage/hierarchy.hpp"
#include "kernel/world/storage/table.hpp"
#include "kernel/world/storage/type_rules.hpp"

namespace holm::ecs {

/// One component's values for some entities. Any handles in them have been adopted.
struct Values {
  TypeId type;
  const std::byte* data;
  bool may_replace = true;  ///< For `add`: whether a component that exists takes the new value.
};

/// Rows of structural changes that had no effect, by cause.
struct Dropped {
  std::uint64_t dead = 0;
  std::uint64_t cycles = 0;
  std::uint64_t not_replaced = 0;

  [[nodiscard]] std::uint64_t total() const { return dead + cycles + not_replaced; }
};

class World {
 public:
  /// A run whose commands would take the columns past this fails.
  static constexpr std::uint64_t kMaxColumnBytes = std::uint64_t{6} << 30U;

  /// Without `rollback`, only types with strings or lists, or whose changes are tracked, have a
  /// private copy; rolling back any other does nothing.
  explicit World(Registry registry, bool rollback = true);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // Structure. No run may be in progress. Call clean_up() before the next one.

  /// `entities` were claimed from the index. A holm.Parent among `components` takes effect with
  /// link(), so that parents can be spawned after their children.
  /// For `unsaved`, see Table.
  void spawn(std::span<const EntityId> entities, std::span<const Values> components,
             const std::vector<std::string>& unsaved = {});
  /// Links entities that were spawned with a holm.Parent. One whose parent is dead is despawned.
  /// One whose parent is null, or would close a cycle, loses the component.
  void link(std::span<const EntityId> spawned);
  void despawn(std::span<const EntityId> entities);
  void add(std::span<const EntityId> entities, std::span<const Values> components);
  void remove(std::span<const EntityId> entities, std::span<const TypeId> types);
  /// For an add that the caller has given the old value in place of its own.
  void count_not_replaced() { ++dropped_.not_replaced; }
  void set_resource(TypeId type, const std::byte* value);
  /// Back to no entities, no unread events and default resources, in the same segments.
  void clear();
  /// Does what follows from the changes since the last call: adds required components, deals with
  /// the fields whose targets are gone, and brings holm.Children up to date.
  void settle();
  /// For a world that was restored, in which all that has been done.
  void forget_unsettled() { unsettled_ = {}; }
  /// Whether parents have holm.Children, from the next settle() on.
  void list_children(bool lists) { unsettled_.has_all_parents = lists_children_ = lists; }
  [[nodiscard]] bool lists_children() const { return lists_children_; }
  /// Settles, drops empty tables, and now and then the strings and lists that nothing refers to.
  void clean_up();
  /// Gives memory back to the system. Until then it is kept, since taking it again is slow.
  void trim();
  /// Frees the strings and lists that nothing refers to.
  void collect_garbage();

  // Types. No run may be in progress. world_types.cpp has these.

  /// What retype() has replaced. Processes that mapped these stores can go on using them.
  struct FormerTypes {
    Registry registry;
    std::map<TypeId, std::unique_ptr<ColumnStore>> stores;
  };
  /// `registry` has every id that the present one has, and a type changes its role only if the
  /// world has no value of it. The values of a type with another layout are zero until overwrite().
  FormerTypes retype(Registry registry);
  /// Back to no entity and no cursor, and to the types from before a retype().
  void empty_and_retype(FormerTypes former);

  /// Back to no entity and no cursor, with a registry as for retype().
  void empty_and_retype(Registry registry);
  /// How many values of a type there are: components, a resource, or unread events.
  [[nodiscard]] std::uint64_t count(TypeId type) const;
  [[nodiscard]] std::string values_of(TypeId type) const;
  /// Whose components those are, in the same order.
  [[nodiscard]] std::vector<EntityId> entities_with(TypeId type) const;
  /// Replaces all that values_of() would give, and marks none as changed.
  void overwrite(TypeId type, Bytes values);
  /// Makes overwrite() quicker after retype(). It may run beside work on the heap.
  void populate(TypeId type) const;
  /// Its handles are good until the next clean_up().
  std::string default_of(TypeId id);

  // Writes in place.

  /// Keeps what a run wrote. Unless changes to the type are tracked, the private copy catches up
  /// only in sync_copies(), which must come before anything can write to that type again.
  void commit(ColumnRef column);
  /// For a run that wrote only these rows. Their copy catches up at once.
  void commit(const RowsRef& written);
  enum class Beside : std::uint8_t { kNothing, kRuns };
  /// With nothing beside it, it may use a second core.
  void sync_copies(Beside beside = Beside::kNothing);
  /// Only for `types`.
  void sync_copies(std::span<const TypeId> types);
  /// Undoes every write to the type that was not committed.
  void roll_back(TypeId type);
  /// The same for one column, whose copy is up to date.
  static void roll_back(ColumnRef column);
  [[nodiscard]] bool can_roll_back(TypeId type) const {
    return storage_.stores[type] != nullptr && storage_.stores[type]->has_copy();
  }
  /// From now on the type can be rolled back, whatever the world was made with.
  void keep_copy(TypeId type);
  [[nodiscard]] bool has_rollback() const { return rollback_; }

  /// See Feeds::open.
  Cursor& watch(const std::string& reader, TypeId type, Topic topic);

  // Reading.

  struct Location {
    Table* table;
    std::uint32_t row;
  };
  [[nodiscard]] std::optional<Location> locate(EntityId entity) const;
  /// The entity's value; null if it is dead or lacks the component, and for a tag.
  [[nodiscard]] const std::byte* find(EntityId entity, TypeId type) const;

  /// In the order in which they were made, which is the order of every query.
  [[nodiscard]] const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }
  /// Changes whenever a table is made or dropped, or the types change.
  [[nodiscard]] std::uint64_t tables_version() const { return tables_version_; }
  /// What that was when it last changed for a table with the type.
  [[nodiscard]] std::uint64_t tables_version(TypeId type) const {
    return std::max(types_version_,
                    type < last_table_change_.size() ? last_table_change_[type] : 0);
  }
  /// None for a tag.
  [[nodiscard]] std::vector<ColumnRef> columns_of(TypeId type) const;
  /// A table of one column and one row.
  [[nodiscard]] const Table& resource(TypeId type) const { return *resources_.at(type); }

  [[nodiscard]] const Registry& registry() const { return registry_; }
  [[nodiscard]] const TypeRules& rules() const { return rules_; }
  [[nodiscard]] const TableStorage& storage() const { return storage_; }
  [[nodiscard]] const Hierarchy& hierarchy() const { return hierarchy_; }
  [[nodiscard]] const Dropped& dropped() const { return dropped_; }
  [[nodiscard]] std::uint64_t column_bytes() const;
  [[nodiscard]] EntityIndex& index() { return storage_.index; }
  [[nodiscard]] const EntityIndex& index() const { return storage_.index; }
  [[nodiscard]] Heap& heap() { return heap_; }
  [[nodiscard]] const Heap& heap() const { return heap_; }
  [[nodiscard]] Feeds& feeds() { return feeds_; }
  [[nodiscard]] const Feeds& feeds() const { return feeds_; }

 private:
  class Mover;

  Table& table_for(const std::vector<TypeId>& types, const std::vector<std::string>& unsaved);
  [[nodiscard]] std::size_t place_for(const Table& table) const;
  void note_table_change(const Table& table);
  void mark_backlog(TypeId type);
  [[nodiscard]] std::vector<Table*> tables_with(TypeId type) const;
  void make_store(TypeId id);
  void make_resource(TypeId id);
  void drop_entities();
  void drop_everything();
  void destroy(EntityId entity);
  void replace(Location at, EntityId entity, std::size_t column, const std::byte* value);
  void mark_changes(ColumnRef column);

  // These are in world_bulk.cpp.
  /// How many at the start are different entities of the table. It leaves their rows in rows_.
  std::size_t batch_of(std::span<const EntityId> entities, const Table& table);
  void move_batch(std::span<const EntityId> entities, Table& from, Table& to,
                  std::span<const Values> added, std::size_t nth);
  void destroy_batch(std::span<const EntityId> entities, Table& table);

  // These are in world_settle.cpp.
  bool link_to(EntityId child, EntityId parent);
  void unlink(EntityId child);
  void note_requirements(TypeId type, std::span<const EntityId> entities);
  void add_required();
  void despawn_dependants();
  [[nodiscard]] std::vector<EntityId> holders_of_dead(const TypeRules::Reference& field) const;
  void forget_dead(const TypeRules::Reference& field);
  [[nodiscard]] std::vector<EntityId> listed_children(EntityId parent) const;
  void update_children();

  struct Unsettled {
    std::vector<std::pair<TypeId, std::vector<EntityId>>> requiring;
    bool has_despawns = false;
    /// For each parent whose list is out of date, the children that were linked to it, in order.
    std::map<EntityId, std::vector<EntityId>> parents;
    bool has_all_parents = false;
  };

  Registry registry_;
  TypeRules rules_{registry_};
  Unsettled unsettled_;
  bool lists_children_ = false;
  bool rollback_;
  TableStorage storage_;
  Heap heap_;
  Feeds feeds_;
  Hierarchy hierarchy_;
  std::vector<std::unique_ptr<Table>> tables_;
  // By their unsaved components, which few have, and then by their types.
  std::map<std::vector<std::string>, std::map<std::vector<TypeId>, Table*>> tables_by_types_;
  std::map<TypeId, std::unique_ptr<Table>> resources_;
  std::uint64_t tables_version_ = 1;
  std::uint64_t types_version_ = 1;
  std::vector<std::uint64_t> last_table_change_;  // By type.
  bool has_empty_tables_ = false;
  CopyQueue stale_;
  Dropped dropped_;
  std::vector<std::uint32_t> rows_;
};

}  // namespace holm::ecs
