// The commands and events of one run, checked and held until the end of its wave.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "holm/layout/command.hpp"
#include "kernel/world/hash.hpp"
#include "kernel/world/scene.hpp"
#include "kernel/world/world.hpp"

namespace holm::ecs {

/// What a system's declaration lets its commands do.
struct Permissions {
  bool commands = false;
  std::span<const TypeId> writes;
  std::span<const TypeId> sends;
  std::span<const Scene> scenes;  ///< By id. They outlive the commands.
};

class CommandList {
 public:
  CommandList() = default;
  CommandList(CommandList&&) = default;
  CommandList& operator=(CommandList&&) = default;
  /// The largest buffer is kept for the thread's next list, until trim().
  ~CommandList();
  static void trim();

  /// Copies `records`, in the format of holm/layout/command.hpp, and checks the copy, so that
  /// applying it cannot fail. Only the heap changes.
  static absl::StatusOr<CommandList> read(Bytes records, const Permissions& permissions,
                                          const World& world, Adoption& adoption);

  [[nodiscard]] bool empty() const { return commands_.empty(); }
  [[nodiscard]] std::uint64_t spawns() const { return spawns_; }

  void add_to(Hasher& hasher, const Registry& registry) const;

  /// Those that it spawns copies of, each once.
  [[nodiscard]] std::set<const Scene*> scenes() const;

  /// `claimed` has an id for each of spawns().
  void apply(World& world, std::span<const EntityId> claimed) const;

 private:
  struct Command {
    layout::Op op;
    std::uint32_t rows;
    std::span<const TypeId> types;
    std::span<const EntityId> entities;
    std::size_t first_values;  // In values_, which has one entry for each of `types`.
    const Scene* scene;
  };
  class Reader;
  class KeptValues;

  std::vector<std::byte> records_;
  std::vector<Command> commands_;
  std::vector<Values> values_;
  std::uint64_t spawns_ = 0;
  // Components that it removes and later adds, and may not write.
  std::vector<TypeId> readded_;
};

}  // namespace holm::ecs
