// A model that was spawned as a prefab has an entity for each node. They follow the root's Posture.
#include <ranges>
#include <transform/pose.hpp>
#include <unordered_map>

#include "models.hpp"
#include "steps.hpp"

namespace {

using deps::renderer::Mesh;
using deps::transform::Name;
using Parents = holm::Query<const holm::Parent>;

/// Finds the prefab that a node belongs to, and visits each ancestor only once.
class PrefabFinder {
 public:
  PrefabFinder(Parents parents, Prefabs prefabs) : parents_(parents), prefabs_(prefabs) {}

  /// The nearest ancestor that is a model's root, or null.
  holm::Entity root_above(holm::Entity entity) {
    holm::Entity root;
    while (const holm::Parent* parent = parents_.get(entity)) {
      entity = parent->entity;
      const auto known = roots_.find(entity);
      if (known != roots_.end() || prefabs_.contains(entity)) {
        root = known != roots_.end() ? known->second : entity;
        break;
      }
      chain_.push_back(entity);
    }
    for (; !chain_.empty(); chain_.pop_back()) roots_[chain_.back()] = root;
    return root;
  }

 private:
  Parents parents_;
  Prefabs prefabs_;
  std::unordered_map<holm::Entity, holm::Entity> roots_;
  std::vector<holm::Entity> chain_;
};

struct PosedPrefab {
  const Rig* rig = nullptr;
  const Posture* posture = nullptr;
  gltf::Pose pose = {};
  std::vector<std::uint8_t> paths = {};  ///< For each node, the bits of what the clips change.
};

using PosedRoots = holm::Query<const Posture, const deps::transform::Model, holm::With<Playback>>;

std::unordered_map<holm::Entity, PosedPrefab> posed_prefabs(PosedRoots roots) {
  std::unordered_map<holm::Entity, PosedPrefab> all;
  roots.each([&](holm::Entity entity, const Posture& posture, const deps::transform::Model& model) {
    if (const Rig* rig = rigs().find(model.file)) all[entity] = {rig, &posture};
  });
  return all;
}

std::uint8_t bit_of(gltf::Channel::Path path) { return 1U << static_cast<unsigned>(path); }

void evaluate_prefab(PosedPrefab& prefab) {
  const gltf::Model& model = prefab.rig->model;
  prefab.rig->evaluate(prefab.posture, prefab.pose);
  prefab.paths.resize(model.nodes.size());
  for (const auto& track : prefab.posture->tracks | std::views::take(prefab.posture->count)) {
    if (static_cast<std::size_t>(track.clip) >= model.clips.size()) continue;
    const bool is_masked = static_cast<std::size_t>(track.mask) < model.nodes.size();
    for (const gltf::Channel& channel : model.clips[track.clip].channels) {
      const int node = channel.node;
      if (!is_masked || (node >= track.mask && node < model.nodes[track.mask].subtree_end))
        prefab.paths[node] |= bit_of(channel.path);
    }
  }
}

/// What no clip changes is left to the game's code.
void move_nodes(PosedRoots roots, holm::Query<const Name> named, holm::Query<Transform> transforms,
                Parents parents, Prefabs prefabs) {
  using Path = gltf::Channel::Path;
  auto posed = posed_prefabs(roots);
  if (posed.empty()) return;
  for (auto& [entity, prefab] : posed) evaluate_prefab(prefab);
  PrefabFinder finder(parents, prefabs);
  named.each([&](holm::Entity entity, const Name& name) {
    const auto found = posed.find(finder.root_above(entity));
    if (found == posed.end()) return;
    const PosedPrefab& prefab = found->second;
    const int node = prefab.rig->nodes.find(name.text);
    if (node == gltf::kNone) return;
    // The entity of a skinned node with no children sits at the root.
    const gltf::Node& source = prefab.rig->model.nodes[node];
    if (source.skin != gltf::kNone && source.subtree_end == node + 1) return;
    Transform* own = prefab.paths[node] == 0 ? nullptr : transforms.get(entity);
    if (own == nullptr) return;
    const auto changes = [&](Path path) { return (prefab.paths[node] & bit_of(path)) != 0; };
    const gltf::LocalTransform& local = prefab.pose.locals[node];
    if (changes(Path::kTranslation)) own->position = transform::triple(local.translation);
    if (changes(Path::kRotation)) own->rotation = transform::degrees(local.rotation);
    if (changes(Path::kScale)) own->scale = transform::triple(local.scale);
  });
}

bool is_deformed(const Rig& rig, std::string_view name) {
  const int index = rig.nodes.find(name);
  if (index == gltf::kNone) return false;
  const gltf::Node& node = rig.model.nodes[index];
  return node.mesh != gltf::kNone &&
         (node.skin != gltf::kNone || !rig.model.meshes[node.mesh].target_names.empty());
}

/// Gives the root's Posture to skinned and morphed nodes, and takes it from what plays no more.
void share_postures(PosedRoots roots,
                    holm::Query<holm::Optional<Posture>, const Mesh, holm::Without<Playback>> nodes,
                    holm::Query<holm::With<Posture>, holm::Without<Playback>> others,
                    Parents parents, Prefabs prefabs, holm::Commands& commands) {
  const auto posed = posed_prefabs(roots);
  PrefabFinder finder(parents, prefabs);
  others.each([&](holm::Entity entity) {
    if (!nodes.contains(entity) || !posed.contains(finder.root_above(entity)))
      commands.remove<Posture>(entity);
  });
  if (posed.empty()) return;
  nodes.each([&](holm::Entity entity, Posture* posture, const Mesh& mesh) {
    const auto found = posed.find(finder.root_above(entity));
    if (found == posed.end() || !is_deformed(*found->second.rig, mesh.node)) return;
    if (posture == nullptr) return commands.add(entity, *found->second.posture);
    *posture = *found->second.posture;
  });
}

}  // namespace

void declare_prefab_nodes(Schedule& schedule) {
  schedule.each_tick("share-postures", share_postures, {.attributes = {{"local"}}});
  schedule.for_new_entities("share-new-postures", share_postures);
  schedule.each_tick("move-nodes", move_nodes);
  schedule.for_new_entities("move-new-nodes", move_nodes);
}
