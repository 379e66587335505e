#include "replica.hpp"

#include "protocol/codec.hpp"

namespace {

bool is_parent(const ReplicatedType& each) { return each.type->name == "holm.Parent"; }

}  // namespace

Replica::Replica(const ReplicatedTypes& types, Interpolator& interpolator)
    : types_(types), interpolator_(interpolator) {
  std::map<holm::Role, std::size_t> counts;
  for (const ReplicatedType& each : types) {
    caches_.push_back(
        {each.goes_to_server() ? 0 : counts[each.type->role]++, has_entities(*each.type->shape)});
  }
}

holm::SystemOptions Replica::writing_options() const {
  holm::SystemOptions options{.tick = holm::Manual(), .attributes = {{"local"}}};
  for (const ReplicatedType& each : types_) {
    if (each.goes_to_server()) continue;
    if (each.is(holm::Role::kComponent)) {
      const bool has_data = !is_parent(each) && each.type->shape->size > 0;
      options.queries.push_back(has_data ? holm::Terms().write(each.name())
                                         : holm::Terms().with(each.name()));
    } else if (each.is(holm::Role::kResource)) {
      options.resources.push_back({each.name(), holm::Access::kWrite});
    } else if (each.is(holm::Role::kEvent)) {
      options.sends.push_back(each.name());
    }
  }
  return options;
}

bool Replica::apply(const wire::Update& update, const WriteAccess& world) {
  wire::Changes changes;
  if (!changes.ParseFromString(update.changes())) return false;
  if (update.has_player_slot()) reset_for_snapshot(world);
  if (!std::ranges::all_of(changes.batches(), [&](const auto& batch) { return read_batch(batch); }))
    return false;
  interpolator_.begin_update(update.tick(), update.has_player_slot());

  const std::vector<holm::Entity> despawned = sync_entities(world.commands);
  // An event may name an entity that goes in this very update.
  const EntityMap before_despawns = [&](holm::Entity remote) {
    const auto found = entities_.find(remote.id());
    return found != entities_.end() ? found->second.entity : holm::Entity();
  };
  for (const wire::Batch& batch : changes.batches()) {
    if (batch.events().empty()) continue;
    holm::Values events(*types_[batch.type()].type, batch.events_size());
    for (int i = 0; i < batch.events_size(); ++i)
      decode(batch.events(i), events[i], before_despawns);
    world.events.send(caches_[batch.type()].parameter, events);
  }

  for (std::size_t type = 0; type < types_.size(); ++type) {
    const ReplicatedType& each = types_[type];
    TypeCache& cache = caches_[type];
    if (is_parent(each)) {
      write_parents(cache, world.commands);
    } else if (each.is(holm::Role::kComponent)) {
      for (const Id id : cache.dirty)
        write_component(each, cache, id, world, !update.has_player_slot());
    } else if (each.is(holm::Role::kResource) && !cache.dirty.empty()) {
      // One that has passed to another owner goes back to its default.
      const auto found = cache.values.find(0);
      decode(found != cache.values.end() ? found->second : encode(holm::Values(*each.type)[0]),
             world.resources[cache.parameter], [&](holm::Entity remote) { return local(remote); });
    }
    if (!each.is(holm::Role::kMessage)) cache.dirty.clear();
  }

  for (const holm::Entity entity : despawned) world.commands.despawn(entity);
  for (const Id id : std::exchange(recounted_, {})) {
    if (entities_.at(id).components == 0) entities_.erase(id);
  }
  return true;
}

void Replica::deliver_private_state(holm::Commands& commands, bool all) {
  for (std::size_t type = 0; type < types_.size(); ++type) {
    TypeCache& cache = caches_[type];
    if (!types_[type].is(holm::Role::kMessage) || (!all && cache.dirty.empty())) continue;
    cache.dirty.clear();
    for (const auto& [id, bytes] : cache.values) {
      holm::Values state(*types_[type].type);
      decode(bytes, state[0], [&](holm::Entity remote) { return local(remote); });
      commands.transact(std::as_const(holm::Transaction().call(types_[type].take, state)));
    }
  }
}

// Entities that the snapshot also has stay the same, with whatever this machine has added to them.
void Replica::reset_for_snapshot(const WriteAccess& world) {
  entities_.clear();
  recounted_.clear();
  world.ids.each([&](holm::Entity entity, const NetId& net) {
    entities_[net.id] = {entity};
    recounted_.insert(net.id);
  });
  for (std::size_t type = 0; type < types_.size(); ++type) {
    TypeCache& cache = caches_[type];
    cache.values.clear();
    cache.dirty.clear();
    if (types_[type].is(holm::Role::kResource)) cache.dirty.insert(0);
    if (!types_[type].is(holm::Role::kComponent)) continue;
    world.queries[cache.parameter].each([&](holm::Row row) {
      if (const NetId* net = world.ids.get(row.entity())) cache.dirty.insert(net->id);
    });
  }
}

bool Replica::read_batch(const wire::Batch& batch) {
  if (batch.type() >= types_.size() || batch.set_size() != batch.values_size() ||
      batch.patched_size() != batch.patches_size())
    return false;
  const ReplicatedType& each = types_[batch.type()];
  const bool has_values = batch.removed_size() + batch.set_size() + batch.patched_size() > 0;
  if (each.goes_to_server() || (each.is(holm::Role::kEvent) ? has_values : batch.events_size() > 0))
    return false;

  TypeCache& cache = caches_[batch.type()];
  const auto is_valid = [&](const std::string& bytes) {
    return is_well_formed(*each.type->shape, bytes, Trust::kServer);
  };
  const auto count = [&](Id id, int change) {
    if (!each.is(holm::Role::kComponent)) return;
    entities_[id].components += change;
    recounted_.insert(id);
  };
  for (const Id id : batch.removed()) {
    if (cache.values.erase(id) == 0) continue;
    count(id, -1);
    cache.dirty.insert(id);
  }
  for (int i = 0; i < batch.set_size(); ++i) {
    if (!is_valid(batch.values(i))) return false;
    if (cache.values.insert_or_assign(batch.set(i), batch.values(i)).second) count(batch.set(i), 1);
    cache.dirty.insert(batch.set(i));
  }
  for (int i = 0; i < batch.patched_size(); ++i) {
    const auto found = cache.values.find(batch.patched(i));
    if (found == cache.values.end() || !apply_patch(batch.patches(i), found->second) ||
        !is_valid(found->second))
      return false;
    cache.dirty.insert(batch.patched(i));
  }
  return std::ranges::all_of(batch.events(), is_valid);
}

std::vector<holm::Entity> Replica::sync_entities(holm::Commands& commands) {
  std::vector<holm::Entity> despawned;
  std::unordered_set<Id> changed;
  for (const Id id : recounted_) {
    LocalEntity& entry = entities_.at(id);
    if ((entry.components > 0) == static_cast<bool>(entry.entity)) continue;
    changed.insert(id);
    if (entry.entity) {
      despawned.push_back(entry.entity);
    } else {
      entry.entity = commands.spawn(NetId{id});
    }
  }
  if (!changed.empty()) relink(changed);
  return despawned;
}

// A value that has not changed may name an entity that has come or gone.
void Replica::relink(const std::unordered_set<Id>& changed) {
  const std::function has_changed = [&](holm::Entity entity) {
    return changed.contains(entity.id());
  };
  for (std::size_t type = 0; type < types_.size(); ++type) {
    TypeCache& cache = caches_[type];
    if (!cache.has_entities) continue;
    for (const auto& [id, bytes] : cache.values) {
      if (mentions(*types_[type].type->shape, bytes, has_changed)) cache.dirty.insert(id);
    }
  }
}

// All are cleared first, or a parent and child that change places would make a cycle.
void Replica::write_parents(const TypeCache& cache, holm::Commands& commands) const {
  for (const Id id : cache.dirty) {
    if (const holm::Entity child = entities_.at(id).entity) commands.clear_parent(child);
  }
  for (const Id id : cache.dirty) {
    const auto found = cache.values.find(id);
    if (found == cache.values.end()) continue;
    Id remote = 0;
    found->second.copy(reinterpret_cast<char*>(&remote), sizeof(remote));
    if (const holm::Entity parent = local(holm::Entity(remote)))
      commands.set_parent(entities_.at(id).entity, parent);
  }
}

void Replica::write_component(const ReplicatedType& type, const TypeCache& cache, Id id,
                              const WriteAccess& world, bool interpolates) {
  const holm::Entity entity = local(holm::Entity(id));
  if (!entity) return;
  const EntityMap map = [&](holm::Entity remote) { return local(remote); };
  const auto row = world.queries[cache.parameter].get(entity);
  const auto found = cache.values.find(id);
  if (found == cache.values.end()) {
    interpolator_.forget(type, entity);
    if (row) world.commands.remove(entity, *type.type);
  } else if (!row) {
    holm::Values component(*type.type);
    if (type.type->shape->size > 0) decode(found->second, component[0], map);
    world.commands.add(entity, component);
  } else if (const holm::Value component = (*row)[0]) {
    const Pose shown = interpolates ? pose_of(type, component) : Pose();
    decode(found->second, component, map);
    if (!shown.empty()) interpolator_.add_sample(type, entity, component, shown);
  }
}

holm::Entity Replica::local(holm::Entity remote) const {
  const auto found = entities_.find(remote.id());
  return found != entities_.end() && found->second.components > 0 ? found->second.entity
                                                                  : holm::Entity();
}
