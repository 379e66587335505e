// Parent links, in both directions. They mirror the holm.Parent components and never form a cycle.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "holm/layout/entity.hpp"

namespace holm::ecs {

using layout::EntityId;

class Hierarchy {
 public:
  /// Replaces any link that `child` has. Does nothing, and says false, if it would make a cycle.
  bool link(EntityId child, EntityId parent);
  void unlink(EntityId child);

  /// Parents before their children, and siblings by id.
  [[nodiscard]] std::vector<EntityId> descendants(EntityId root) const;

  /// Every link, by parent and then by child.
  [[nodiscard]] const auto& links() const { return links_; }

  [[nodiscard]] bool has_children(EntityId parent) const {
    if (links_.empty()) return false;
    const auto first = links_.lower_bound({parent, 0});
    return first != links_.end() && first->first == parent;
  }
  /// Null if it has none.
  [[nodiscard]] EntityId parent_of(EntityId child) const;
  [[nodiscard]] std::size_t size() const { return parents_.size(); }

 private:
  using Links = absl::btree_set<std::pair<EntityId, EntityId>>;

  [[nodiscard]] bool is_within(EntityId entity, EntityId root) const;

  std::unordered_map<EntityId, EntityId> parents_;
  Links links_;  // Parent, then child.
};

}  // namespace holm::ecs
