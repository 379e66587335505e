// A few types that between them have every sort of field, and short ways to use them.
#pragma once

#include <string>
#include <vector>

#include "holm/layout/command.hpp"
#include "kernel/world/commands.hpp"
#include "kernel/world/world.hpp"

namespace holm::ecs {

struct Position {
  float x = 0, y = 0;
};
struct Padded {
  bool flag = false;
  double weight = 0;
};
struct Label {
  Handle text;
};
struct Squad {
  EntityId leader = 0;
  Handle members;  // Of entities.
  Handle names;    // Of strings.
};

enum : TypeId {
  kPosition = kBuiltInTypes,
  kPadded,
  kLabel,
  kSquad,
  kTag,
  kCache,
  kScore,
  kShout,
  kTypeCount
};

Shape struct_of(std::uint32_t size, std::vector<Field> fields);

/// With the ids above. kCache is a transient Position, kScore a resource of one u64 that starts at
/// 7, and kShout an event of one Label.
Registry sample_registry();

template <typename T>
const std::byte* bytes(const T* values) {
  return reinterpret_cast<const std::byte*>(values);
}

std::vector<EntityId> claim(World& world, std::uint64_t count);
EntityId spawn(World& world, std::vector<Values> components);
void add(World& world, EntityId entity, Values component);
void despawn(World& world, EntityId entity);
void set_parent(World& world, EntityId child, EntityId parent);

Handle intern(World& world, std::string_view text);
std::string text_of(const World& world, Handle handle);

template <typename T>
T get(const World& world, EntityId entity, TypeId type) {
  return load<T>(world.find(entity, type));
}

/// Writes in place as a plugin would, and returns the column to commit.
template <typename T>
ColumnRef scribble(World& world, EntityId entity, TypeId type, const T& value) {
  world.sync_copies({&type, 1});
  store(const_cast<std::byte*>(world.find(entity, type)), value);
  const Table* table = world.locate(entity)->table;
  return {table, *table->column_of(type)};
}

/// What a run leaves in its outbox.
class Outbox {
 public:
  Handle text(std::string_view text);
  void command(layout::Op op, std::uint32_t rows, const std::vector<TypeId>& types,
               const std::vector<EntityId>& entities, const std::vector<Bytes>& values);

  /// With leave to do anything, but to replace only `writes`.
  absl::StatusOr<CommandList> read(World& world, std::vector<TypeId> writes = {}) const;

  std::vector<std::byte> records;
  std::vector<std::byte> heap;
};

/// Applies the lists as one wave, and returns the ids that each spawned.
std::vector<std::vector<EntityId>> apply_wave(World& world, const std::vector<CommandList>& lists);

/// Checks every invariant of a world in which all writes are settled. Empty if they hold.
std::string audit(const World& world);

}  // namespace holm::ecs
