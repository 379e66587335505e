#include "kernel/world/storage/hierarchy.hpp"

namespace holm::ecs {

bool Hierarchy::link(EntityId child, EntityId parent) {
  if (is_within(parent, child)) return false;
  unlink(child);
  parents_.emplace(child, parent);
  links_.emplace(parent, child);
  return true;
}

void Hierarchy::unlink(EntityId child) {
  if (const auto link = parents_.extract(child)) links_.erase({link.mapped(), child});
}

EntityId Hierarchy::parent_of(EntityId child) const {
  const auto found = parents_.find(child);
  return found == parents_.end() ? layout::kNullEntity : found->second;
}

std::vector<EntityId> Hierarchy::descendants(EntityId root) const {
  std::vector<EntityId> found;
  for (std::size_t visited = 0; visited <= found.size(); ++visited) {
    const EntityId parent = visited == 0 ? root : found[visited - 1];
    for (auto link = links_.lower_bound({parent, 0}); link != links_.end() && link->first == parent;
         ++link) {
      found.push_back(link->second);
    }
  }
  return found;
}

// Climbs from `entity`, but no more steps than `root` has descendants. Building a long chain from
// either end, or by joining pieces, then never costs the square of its length.
bool Hierarchy::is_within(EntityId entity, EntityId root) const {
  std::vector<std::pair<EntityId, Links::const_iterator>> path{
      {root, links_.lower_bound({root, 0})}};
  while (entity != root && entity != layout::kNullEntity && !path.empty()) {
    auto& [parent, link] = path.back();
    if (link == links_.end() || link->first != parent) {
      path.pop_back();
      continue;
    }
    const EntityId child = (link++)->second;
    path.emplace_back(child, links_.lower_bound({child, 0}));
    entity = parent_of(entity);
  }
  return entity == root;
}

}  // namespace holm::ecs
