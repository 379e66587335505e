// A world, or a part of one, as plain data. proto/holm/v1/snapshot.proto describes the fields.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kernel/world/world.hpp"

namespace holm::ecs {

struct Snapshot {
  struct Table {
    std::vector<std::uint32_t> types;
    std::string entities;
    std::vector<std::string> columns;
    std::vector<std::string> unsaved;
  };
  struct Resource {
    std::uint32_t type = 0;
    std::string value;
  };
  struct Backlog {
    std::uint32_t type = 0;
    std::uint64_t count = 0;
    std::string values;
  };
  struct Cursor {
    std::string reader;
    std::uint32_t type = 0;
    Topic topic = Topic::kEvents;
    std::uint64_t unread = 0;
    std::string entities;
  };

  std::vector<Type> types;
  std::vector<Table> tables;
  std::vector<Resource> resources;
  std::string heap;

  std::uint32_t slots = 0;
  std::string free;
  std::vector<Backlog> backlogs;
  std::vector<Cursor> cursors;
};

/// The resources among `types`, and the entities that have all the components among them, with just
/// those components. Since a part of the world cannot show which entities are dead, references to
/// those are null. With no types, every entity and resource, unchanged.
Snapshot select(const World& world, std::span<const TypeId> types);

/// Those entities, which live, with all their components. References are as from select().
Snapshot select_entities(const World& world, std::span<const EntityId> entities);

/// Just the types.
Snapshot select_nothing(const World& world);

/// Settings go with the transient types.
enum class Transient { kLeftOut, kIncluded };

/// All that decides the world's future: also the free list, the cursors and the unread events.
Snapshot take_snapshot(const World& world, Transient transient = Transient::kLeftOut);

/// Adds what a cursor on events has not read to a snapshot from select().
void add_unread(const World& world, const Cursor& cursor, Snapshot& snapshot);

/// Makes a world that has no entity and no cursor go on exactly as the one in the snapshot would.
/// After an error the world is of no use.
absl::Status restore(World& world, Snapshot snapshot);

}  // namespace holm::ecs
