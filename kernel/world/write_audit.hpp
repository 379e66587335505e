// Finds and undoes stray writes: those to columns that a plugin has mapped for writing, but that
// were not given to its run. The processor cannot stop them, since a mapping serves all of a
// plugin's systems. One that stayed would be in no private copy, so a later crash would undo it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "kernel/world/world.hpp"

namespace holm::ecs {

class WriteAudit {
 public:
  /// One audit compares so much at most, the smallest types first. Of each type that does not fit,
  /// it compares the next kSampleBytes in turn, and all of it once that has shown a stray write.
  static constexpr std::uint64_t kMostBytes = 1U << 20U;
  static constexpr std::uint64_t kSampleBytes = 32U << 10U;

  explicit WriteAudit(World& world, bool compares_all = false)
      : world_(world), compares_all_(compares_all) {}

  /// With no run in progress. `given` are the columns with writes that are yet to be committed.
  /// Returns those of `types` that had stray writes.
  std::vector<TypeId> undo_stray_writes(std::span<const TypeId> types,
                                        std::vector<ColumnRef> given);

 private:
  struct Unwritten {
    TypeId type;
    std::vector<ColumnRef> columns;
    std::uint64_t bytes = 0;
  };

  const std::vector<ColumnRef>& columns_of(TypeId type);

  World& world_;
  bool compares_all_;
  // By type, with the version of its tables.
  std::vector<std::pair<std::uint64_t, std::vector<ColumnRef>>> columns_;
  std::map<TypeId, std::uint64_t> next_sample_;
  std::set<TypeId> suspects_;
};

}  // namespace holm::ecs
