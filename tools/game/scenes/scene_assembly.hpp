// Puts the snapshot of a scene together from rows and from copies of prefabs.
//
// Entities have generation 1. In the values of a PrefabTemplate, one with another generation counts
// from the start of whichever copy it ends up in. So overrides, which point into the scene, can be
// written over a prefab's values once for all copies.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "holm/layout/entity.hpp"
#include "holm/v1/snapshot.pb.h"

namespace holm::tools {

class SceneAssembly {
 public:
  /// By position in Snapshot.types.
  using Values = std::map<std::uint32_t, std::string>;

  /// A prefab, with this scene's type positions and heap.
  struct PrefabTemplate {
    struct Rows {
      std::vector<std::uint32_t> indices;
      Values columns;
    };
    Values root;
    std::vector<Rows> rest;
    std::uint64_t rest_bytes = 0;
  };

  /// The type's position in Snapshot.types.
  std::uint32_t use(const v1::Type& type);
  [[nodiscard]] const std::string& default_of(std::uint32_t type) const { return defaults_[type]; }

  /// `prefab` has at least one entity, and outlives this object.
  const PrefabTemplate& template_of(const v1::Snapshot& prefab);

  /// Adds `count` copies of `size` entities each, from the index `first` on: `root`, and the rest
  /// of the stencil, if there is one. False if the heap has outgrown its limit.
  [[nodiscard]] bool add(const Values& root, const PrefabTemplate* prefab_template,
                         std::uint32_t first, std::uint32_t size, std::uint32_t count);

  v1::Snapshot& snapshot() { return snapshot_; }

 private:
  v1::Snapshot::Table& table_of(const Values& values);
  void append(v1::Snapshot::Table& table, const Values& columns, std::uint32_t start, bool is_copy);

  v1::Snapshot snapshot_;
  std::unordered_map<std::string, std::uint32_t> positions_;
  std::vector<std::string> defaults_;
  std::vector<bool> has_entities_;
  std::map<const v1::Snapshot*, PrefabTemplate> templates_;
  std::map<std::vector<std::uint32_t>, v1::Snapshot::Table*> tables_;
};

}  // namespace holm::tools
