#include "kernel/game/recording_header.hpp"

#include "absl/strings/str_cat.h"
#include "kernel/transport/wire.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {

Builds builds_of(const GameInstance& game) {
  Builds builds;
  for (const PluginSlot& slot : game.slots)
    builds[slot.plugin->name()] = digest_of(slot.plugin->spec());
  return builds;
}

v1::RecordingHeader recording_header(GameInstance& game) {
  v1::RecordingHeader header;
  header.set_seed(game.state().seed);
  header.set_tick_rate(game.clock.rate());
  header.set_tick(game.ticks());
  header.set_hash(ecs::world_hash(game.world()));
  for (const auto& [package, digest] : builds_of(game))
    (*header.mutable_builds())[package] = digest;
  for (const auto& [name, id] : game.world().registry().by_name()) {
    const ecs::Type& type = game.world().registry().type(id);
    if (type.role != ecs::Role::kOptions) *header.add_types() = to_wire(type);
  }
  return header;
}

absl::Status check_replay(const Replay& replay, GameInstance& game) {
  const v1::RecordingHeader& header = replay.header();
  if (header.tick_rate() != game.clock.rate()) {
    return replay.refusal(absl::StrCat("it has ", header.tick_rate(),
                                       " ticks a second, and this game has ", game.clock.rate()));
  }
  if (header.tick() != game.ticks()) {
    return replay.refusal(absl::StrCat("it begins at tick ", header.tick(),
                                       ", and this game is at tick ", game.ticks(),
                                       "; start from the save or scene that it was recorded from"));
  }
  for (const v1::Type& type : header.types()) {
    const absl::Status status = game.world().registry().find_like(from_wire(type)).status();
    if (absl::IsFailedPrecondition(status)) return replay.refusal(status.message());
  }
  // Playing the same input into a changed game is how a fix is tried out.
  if (header.hash() != ecs::world_hash(game.world())) {
    game.host.console.report(
        "the recording began with another world than this one, so it may end differently");
  }
  const Builds recorded(header.builds().begin(), header.builds().end());
  for (const std::string& line : compare_builds(recorded, builds_of(game), game.ticks()))
    game.host.console.report(line);
  return absl::OkStatus();
}

}  // namespace holm::kernel
