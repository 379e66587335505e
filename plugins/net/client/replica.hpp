// A client's copy of what the server has told it, from which it writes its own world.
#pragma once

#include <holm/holm.hpp>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "interpolator.hpp"
#include "protocol/replicated_type.hpp"
#include "types.hpp"
#include "protocol/wire.hpp"

/// The parameters of a system that was declared with Replica::writing_options().
struct Writable {
  std::span<const holm::UntypedQuery> queries;
  holm::UntypedResources resources;
  holm::UntypedEvents events;
  holm::Query<const NetId> ids;
  holm::Commands& commands;
};

class Replica {
 public:
  Replica(const Replicateds& types, Motion& motion);

  [[nodiscard]] holm::SystemOptions writing_options() const;

  /// False if the update makes no sense, in which case the world is as it was, and only a snapshot
  /// may follow.
  bool apply(const wire::Update& update, const Writable& world);

  /// Queues a call of `take` with each private state: all, or those that have changed.
  void hand_over(holm::Commands& commands, bool all);

 private:
  using Id = std::uint64_t;
  struct Twin {
    holm::Entity entity;
    std::uint32_t components = 0;
  };
  struct Shelf {
    std::size_t place = 0;  ///< Among the parameters for the type's role.
    bool has_entities = false;
    std::unordered_map<Id, std::string> values = {};
    std::set<Id> unwritten = {};
  };

  void start_over(const Writable& world);
  bool take_in(const wire::Batch& batch);
  /// Spawns those that are new, and gives those that are gone.
  std::vector<holm::Entity> settle_entities(holm::Commands& commands);
  void relink(const std::unordered_set<Id>& moved);
  void write_parents(const Shelf& shelf, holm::Commands& commands) const;
  void write_component(const Replicated& type, const Shelf& shelf, Id id, const Writable& world,
                       bool glides);
  /// Null for one that this client is not told of.
  [[nodiscard]] holm::Entity local(holm::Entity remote) const;

  const Replicateds& types_;
  Motion& motion_;
  std::vector<Shelf> shelves_;
  std::unordered_map<Id, Twin> twins_;
  std::set<Id> counted_;  ///< Those whose number of components the update has changed.
};
