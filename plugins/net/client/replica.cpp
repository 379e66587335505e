#include "replica.hpp"

#include "protocol/codec.hpp"

namespace {

bool is_parent(const Replicated& each) { return each.type->name == "holm.Parent"; }

}  // namespace

Replica::Replica(const Replicateds& types, Motion& motion) : types_(types), motion_(motion) {
  std::map<holm::Role, std::size_t> counts;
  for (const Replicated& each : types) {
    shelves_.push_back(
        {each.goes_to_server() ? 0 : counts[each.type->role]++, has_entities(*each.type->shape)});
  }
}

holm::SystemOptions Replica::writing_options() const {
  holm::SystemOptions options{.tick = holm::Manual(), .attributes = {{"local"}}};
  for (const Replicated& each : types_) {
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

bool Replica::apply(const wire::Update& update, const Writable& world) {
  wire::Changes changes;
  if (!changes.ParseFromString(update.changes())) return false;
  if (update.has_seat()) start_over(world);
  if (!std::ranges::all_of(changes.batches(), [&](const auto& batch) { return take_in(batch); }))
    return false;
  motion_.hear(update.tick(), update.has_seat());

  const std::vector<holm::Entity> gone = settle_entities(world.commands);
  // An event may name an entity that goes in this very update.
  const EntityMap as_it_was = [&](holm::Entity remote) {
    const auto found = twins_.find(remote.id());
    return found != twins_.end() ? found->second.entity : holm::Entity();
  };
  for (const wire::Batch& batch : changes.batches()) {
    if (batch.events().empty()) continue;
    holm::Values events(*types_[batch.type()].type, batch.events_size());
    for (int i = 0; i < batch.events_size(); ++i) decode(batch.events(i), events[i], as_it_was);
    world.events.send(shelves_[batch.type()].place, events);
  }

  for (std::size_t type = 0; type < types_.size(); ++type) {
    const Replicated& each = types_[type];
    Shelf& shelf = shelves_[type];
    if (is_parent(each)) {
      write_parents(shelf, world.commands);
    } else if (each.is(holm::Role::kComponent)) {
      for (const Id id : shelf.unwritten)
        write_component(each, shelf, id, world, !update.has_seat());
    } else if (each.is(holm::Role::kResource) && !shelf.unwritten.empty()) {
      // One that has passed to another owner goes back to its default.
      const auto found = shelf.values.find(0);
      decode(found != shelf.values.end() ? found->second : encode(holm::Values(*each.type)[0]),
             world.resources[shelf.place], [&](holm::Entity remote) { return local(remote); });
    }
    if (!each.is(holm::Role::kMessage)) shelf.unwritten.clear();
  }

  for (const holm::Entity entity : gone) world.commands.despawn(entity);
  for (const Id id : std::exchange(counted_, {})) {
    if (twins_.at(id).components == 0) twins_.erase(id);
  }
  return true;
}

void Replica::hand_over(holm::Commands& commands, bool all) {
  for (std::size_t type = 0; type < types_.size(); ++type) {
    Shelf& shelf = shelves_[type];
    if (!types_[type].is(holm::Role::kMessage) || (!all && shelf.unwritten.empty())) continue;
    shelf.unwritten.clear();
    for (const auto& [id, bytes] : shelf.values) {
      holm::Values state(*types_[type].type);
      decode(bytes, state[0], [&](holm::Entity remote) { return local(remote); });
      commands.transact(std::as_const(holm::Transaction().call(types_[type].take, state)));
    }
  }
}

// Entities that the snapshot also has stay the same, with whatever this machine has added to them.
void Replica::start_over(const Writable& world) {
  twins_.clear();
  counted_.clear();
  world.ids.each([&](holm::Entity entity, const NetId& net) {
    twins_[net.id] = {entity};
    counted_.insert(net.id);
  });
  for (std::size_t type = 0; type < types_.size(); ++type) {
    Shelf& shelf = shelves_[type];
    shelf.values.clear();
    shelf.unwritten.clear();
    if (types_[type].is(holm::Role::kResource)) shelf.unwritten.insert(0);
    if (!types_[type].is(holm::Role::kComponent)) continue;
    world.queries[shelf.place].each([&](holm::Row row) {
      if (const NetId* net = world.ids.get(row.entity())) shelf.unwritten.insert(net->id);
    });
  }
}

bool Replica::take_in(const wire::Batch& batch) {
  if (batch.type() >= types_.size() || batch.set_size() != batch.values_size() ||
      batch.patched_size() != batch.patches_size())
    return false;
  const Replicated& each = types_[batch.type()];
  const bool has_values = batch.removed_size() + batch.set_size() + batch.patched_size() > 0;
  if (each.goes_to_server() || (each.is(holm::Role::kEvent) ? has_values : batch.events_size() > 0))
    return false;

  Shelf& shelf = shelves_[batch.type()];
  const auto fits = [&](const std::string& bytes) {
    return is_well_formed(*each.type->shape, bytes, Trust::kServer);
  };
  const auto count = [&](Id id, int more) {
    if (!each.is(holm::Role::kComponent)) return;
    twins_[id].components += more;
    counted_.insert(id);
  };
  for (const Id id : batch.removed()) {
    if (shelf.values.erase(id) == 0) continue;
    count(id, -1);
    shelf.unwritten.insert(id);
  }
  for (int i = 0; i < batch.set_size(); ++i) {
    if (!fits(batch.values(i))) return false;
    if (shelf.values.insert_or_assign(batch.set(i), batch.values(i)).second) count(batch.set(i), 1);
    shelf.unwritten.insert(batch.set(i));
  }
  for (int i = 0; i < batch.patched_size(); ++i) {
    const auto found = shelf.values.find(batch.patched(i));
    if (found == shelf.values.end() || !apply_patch(batch.patches(i), found->second) ||
        !fits(found->second))
      return false;
    shelf.unwritten.insert(batch.patched(i));
  }
  return std::ranges::all_of(batch.events(), fits);
}

std::vector<holm::Entity> Replica::settle_entities(holm::Commands& commands) {
  std::vector<holm::Entity> gone;
  std::unordered_set<Id> moved;
  for (const Id id : counted_) {
    Twin& twin = twins_.at(id);
    if ((twin.components > 0) == static_cast<bool>(twin.entity)) continue;
    moved.insert(id);
    if (twin.entity) {
      gone.push_back(twin.entity);
    } else {
      twin.entity = commands.spawn(NetId{id});
    }
  }
  if (!moved.empty()) relink(moved);
  return gone;
}

// A value that has not changed may name an entity that has come or gone.
void Replica::relink(const std::unordered_set<Id>& moved) {
  const std::function has_moved = [&](holm::Entity entity) { return moved.contains(entity.id()); };
  for (std::size_t type = 0; type < types_.size(); ++type) {
    Shelf& shelf = shelves_[type];
    if (!shelf.has_entities) continue;
    for (const auto& [id, bytes] : shelf.values) {
      if (mentions(*types_[type].type->shape, bytes, has_moved)) shelf.unwritten.insert(id);
    }
  }
}

// All are cleared first, or a parent and child that change places would make a cycle.
void Replica::write_parents(const Shelf& shelf, holm::Commands& commands) const {
  for (const Id id : shelf.unwritten) {
    if (const holm::Entity child = twins_.at(id).entity) commands.clear_parent(child);
  }
  for (const Id id : shelf.unwritten) {
    const auto found = shelf.values.find(id);
    if (found == shelf.values.end()) continue;
    Id remote = 0;
    found->second.copy(reinterpret_cast<char*>(&remote), sizeof(remote));
    if (const holm::Entity parent = local(holm::Entity(remote)))
      commands.set_parent(twins_.at(id).entity, parent);
  }
}

void Replica::write_component(const Replicated& type, const Shelf& shelf, Id id,
                              const Writable& world, bool glides) {
  const holm::Entity entity = local(holm::Entity(id));
  if (!entity) return;
  const EntityMap map = [&](holm::Entity remote) { return local(remote); };
  const auto row = world.queries[shelf.place].get(entity);
  const auto found = shelf.values.find(id);
  if (found == shelf.values.end()) {
    motion_.forget(type, entity);
    if (row) world.commands.remove(entity, *type.type);
  } else if (!row) {
    holm::Values component(*type.type);
    if (type.type->shape->size > 0) decode(found->second, component[0], map);
    world.commands.add(entity, component);
  } else if (const holm::Value component = (*row)[0]) {
    const Pose shown = glides ? pose_of(type, component) : Pose();
    decode(found->second, component, map);
    if (!shown.empty()) motion_.follow(type, entity, component, shown);
  }
}

holm::Entity Replica::local(holm::Entity remote) const {
  const auto found = twins_.find(remote.id());
  return found != twins_.end() && found->second.components > 0 ? found->second.entity
                                                               : holm::Entity();
}
