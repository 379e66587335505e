// A plugin's reply is its outbox, in which the commands and the strings that they name lie
// together.
#include "tests/fuzz/readers.hpp"
#include "tests/fuzz/worlds.hpp"

namespace holm::fuzz {
namespace {

void read_reply(std::string_view input) {
  static ecs::World world(ecs::sample_registry());
  world.clear();
  populate(world);
  ecs::Outbox outbox;
  const ecs::Bytes bytes = std::as_bytes(std::span(input));
  outbox.records.assign(bytes.begin(), bytes.end());
  outbox.heap = outbox.records;
  absl::StatusOr<ecs::CommandList> commands = outbox.read(world, {ecs::kPosition, ecs::kSquad});
  if (!commands.ok() || commands->spawns() > 100'000) return;
  std::vector<ecs::CommandList> wave;
  wave.push_back(*std::move(commands));
  ecs::apply_wave(world, wave);
  insist_on_soundness(world);
}

Seeds reply_seeds() {
  using layout::Op;
  ecs::World world(ecs::sample_registry());
  const std::vector<ecs::EntityId> all = populate(world);
  const std::vector<ecs::Squad> squads(all.size());
  const ecs::Bytes values = std::as_bytes(std::span(squads));
  ecs::Outbox outbox;
  outbox.command(Op::kSpawn, all.size(), {ecs::kSquad}, {}, {values});
  outbox.command(Op::kAdd, all.size(), {ecs::kSquad}, all, {values});
  outbox.command(Op::kAdd, 1, {ecs::kParent}, {all[4]}, {std::as_bytes(std::span(all).first(1))});
  outbox.command(Op::kRemove, all.size(), {ecs::kLabel}, all, {});
  outbox.command(Op::kDespawn, all.size(), {}, all, {});
  return {{reinterpret_cast<const char*>(outbox.records.data()), outbox.records.size()}};
}

}  // namespace

const Reader kReplies{read_reply, reply_seeds};

}  // namespace holm::fuzz
