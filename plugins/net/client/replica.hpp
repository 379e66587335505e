// A client's copy of the server's state, from which it writes its own world.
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
#include "protocol/wire.hpp"
#include "types.hpp"

/// The parameters of a system that was declared with Replica::writing_options().
struct WriteAccess {
  std::span<const holm::UntypedQuery> queries;
  holm::UntypedResources resources;
  holm::UntypedEvents events;
  holm::Query<const NetId> ids;
  holm::Commands& commands;
};

class Replica {
 public:
  Replica(const ReplicatedTypes& types, Interpolator& interpolator);

  [[nodiscard]] holm::SystemOptions writing_options() const;

  /// False if the update is invalid, in which case the world is as it was, and only a snapshot
  /// may follow.
  bool apply(const wire::Update& update, const WriteAccess& world);

  /// Queues a call of `take` with each private state: all, or those that have changed.
  void deliver_private_state(holm::Commands& commands, bool all);

 private:
  using Id = std::uint64_t;
  struct LocalEntity {
    holm::Entity entity;
    std::uint32_t components = 0;
  };
  struct TypeCache {
    std::size_t parameter = 0;  ///< Among the parameters for the type's role.
    bool has_entities = false;
    std::unordered_map<Id, std::string> values = {};
    std::set<Id> dirty = {};
  };

  void reset_for_snapshot(const WriteAccess& world);
  bool read_batch(const wire::Batch& batch);
  /// Spawns those that are new, and gives those that are gone.
  std::vector<holm::Entity> sync_entities(holm::Commands& commands);
  void relink(const std::unordered_set<Id>& changed);
  void write_parents(const TypeCache& cache, holm::Commands& commands) const;
  void write_component(const ReplicatedType& type, const TypeCache& cache, Id id,
                       const WriteAccess& world, bool interpolates);
  /// Null for one that this client is not sent.
  [[nodiscard]] holm::Entity local(holm::Entity remote) const;

  const ReplicatedTypes& types_;
  Interpolator& interpolator_;
  std::vector<TypeCache> caches_;
  std::unordered_map<Id, LocalEntity> entities_;
  std::set<Id> recounted_;  ///< Those whose number of components the update has changed.
};
