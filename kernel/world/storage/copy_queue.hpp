// The columns whose committed values the private copy still lacks.
#pragma once

#include <span>
#include <vector>

#include "kernel/world/storage/table.hpp"

namespace holm::ecs {

class CopyQueue {
 public:
  /// Adding one that is there changes nothing.
  void add(ColumnRef column);
  /// Before tables with no rows are destroyed.
  void forget_empty_tables();

  /// With `may_use_two_cores`, a large column is copied by two threads.
  void copy_all(bool may_use_two_cores);
  void copy(std::span<const TypeId> types, bool may_use_two_cores);

 private:
  std::vector<std::vector<ColumnRef>> by_type_;
  std::vector<TypeId> types_;  // All that have any, and perhaps others, perhaps twice.
};

}  // namespace holm::ecs
