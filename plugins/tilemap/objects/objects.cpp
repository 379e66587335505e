#include "objects/objects.hpp"

#include "objects/placed_object.hpp"

namespace {

struct Candidate {
  PlacedObject placed;
  SpawnedObject spawned;  ///< With no entity if it needs a new one.
  std::vector<Candidate*> referrers = {};
};
using Candidates = std::map<std::uint32_t, Candidate>;

/// An object that refers to a new entity is spawned anew too, so that the reference holds.
void renew_referrers(Candidates& all) {
  std::vector<Candidate*> renewed;
  for (auto& [id, each] : all) {
    if (each.spawned.entity == holm::Entity()) renewed.push_back(&each);
    for (const tiled::Property& property : each.placed.object.properties) {
      std::uint32_t target = 0;
      if (property.type != "object" || !absl::SimpleAtoi(property.value, &target)) continue;
      if (const auto found = all.find(target); found != all.end())
        found->second.referrers.push_back(&each);
    }
  }
  while (!renewed.empty()) {
    const Candidate* next = renewed.back();
    renewed.pop_back();
    for (Candidate* referrer : next->referrers) {
      if (std::exchange(referrer->spawned.entity, {}) != holm::Entity())
        renewed.push_back(referrer);
    }
  }
}

holm::Entity spawn_object(const PlacedObject& placed, const holm::Plugin& plugin,
                          holm::Commands& commands) {
  const holm::Parent parent{placed.context.entity};
  if (plugin.has_scene(placed.object.kind)) {
    const holm::SpawnedScene copy = commands.spawn_scene(placed.object.kind, placed.description());
    if (copy.size() > 0) {
      commands.add(copy.root(), parent);
      return copy.root();
    }
  }
  return commands.spawn(Transform{}, placed.description(), parent);
}

}  // namespace

holm::List<SpawnedObject> spawn_objects(const MapContext& context,
                                        std::span<const SpawnedObject> former,
                                        const holm::Plugin& plugin, holm::Commands& commands) {
  Candidates all;
  for (const tiled::Layer& layer : context.map.layers) {
    for (const tiled::Object& object : layer.objects) {
      const PlacedObject placed(context, layer, object);
      all.emplace(object.id, Candidate{placed, {object.id, placed.digest()}});
    }
  }
  for (const SpawnedObject& old : former) {
    const auto same = all.find(old.id);
    if (same != all.end() && same->second.spawned.digest == old.digest) same->second.spawned = old;
  }
  renew_referrers(all);
  for (const SpawnedObject& old : former) {
    const auto same = all.find(old.id);
    if (same == all.end() || same->second.spawned.entity != old.entity)
      commands.despawn(old.entity);
  }

  std::vector<SpawnedObject> now;
  std::vector<std::uint32_t> spawned;
  for (auto& [id, each] : all) {
    if (each.spawned.entity == holm::Entity()) {
      each.spawned.entity = spawn_object(each.placed, plugin, commands);
      spawned.push_back(id);
    }
    now.push_back(each.spawned);
  }
  if (!spawned.empty()) commands.transact(Configure({context.entity, spawned}));
  return now;
}
