#include "tests/fuzz/worlds.hpp"

#include "kernel/swap/declarations.hpp"
#include "kernel/transport/wire.hpp"
#include "kernel/world/hash.hpp"
#include "tests/fuzz/readers.hpp"

namespace holm::fuzz {

std::vector<ecs::EntityId> populate(ecs::World& world) {
  const ecs::Position position{1, 2};
  std::vector<ecs::EntityId> all;
  for (int i = 0; i < 20; ++i) {
    const ecs::Label label{ecs::intern(world, "label " + std::to_string(i))};
    all.push_back(ecs::spawn(
        world, {{ecs::kPosition, ecs::bytes(&position)}, {ecs::kLabel, ecs::bytes(&label)}}));
  }
  ecs::set_parent(world, all[1], all[0]);
  ecs::despawn(world, all[2]);
  return all;
}

void insist_on_soundness(const ecs::World& world) {
  const std::string fault = ecs::audit(world);
  insist(fault.empty(), fault);

  v1::Snapshot saved;
  insist(saved.ParseFromString(kernel::to_wire(ecs::take_snapshot(world)).SerializeAsString()),
         "its save does not parse");
  absl::StatusOr<ecs::Registry> types = kernel::saved_types(saved);
  insist(types.ok(), "its save has bad types: " + types.status().ToString());
  ecs::World loaded(*std::move(types));
  const absl::Status status = ecs::restore(loaded, kernel::from_wire(saved));
  insist(status.ok(), "its save does not load: " + status.ToString());
  insist(ecs::world_hash(loaded) == ecs::world_hash(world), "its save loads to another world");
}

}  // namespace holm::fuzz
