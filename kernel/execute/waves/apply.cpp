#include "kernel/execute/waves/apply.hpp"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace holm::kernel {
namespace {

// A command on a dead entity is an ordinary race, and is only counted.
void report_ignored_commands(const PendingOutput& run, const ecs::Dropped& before,
                             const GameState& state, Console& console) {
  const ecs::World& world = state.world;
  const std::string& name = run.system->name();
  if (world.dropped().cycles > before.cycles)
    console.report_once(name + " made an entity its own ancestor; the link is refused");
  if (world.dropped().not_replaced > before.not_replaced) {
    console.report_once(name +
                        " added a component that the entity has already; the old value stays, "
                        "unless the system declares that it writes the type");
  }
  for (const ecs::Scene* scene : run.output.commands.scenes()) {
    std::set<std::string> resources;
    for (const ecs::TypeId type : scene->resources())
      resources.insert(world.registry().type(type).name);
    if (resources.empty()) continue;
    console.report_once(absl::StrCat(
        name, " spawned the scene \"", state.scene_names[scene - state.scenes.data()],
        "\" without its resources ", absl::StrJoin(resources, ", "),
        "; a spawn sets none, so set them in the system, or remove them from the scene"));
  }
}

}  // namespace

std::vector<QueuedTransaction> apply_outputs(std::span<PendingOutput> outputs, GameState& state,
                                             Console& console) {
  std::vector<QueuedTransaction> queued;
  if (outputs.empty()) return queued;
  ecs::World& world = state.world;
  std::vector<std::uint64_t> spawns(outputs.front().lane.count);
  for (const PendingOutput& run : outputs) {
    if (run.output.commands.spawns() > 0) spawns[run.lane.index] = run.output.commands.spawns();
  }
  const std::vector<std::vector<ecs::EntityId>> claimed = world.index().claim(spawns);

  for (PendingOutput& run : outputs) {
    std::span<const ecs::EntityId> ids;
    if (run.output.commands.spawns() > 0) ids = claimed[run.lane.index];
    const ecs::Dropped before = world.dropped();
    run.output.commands.apply(world, ids);

    report_ignored_commands(run, before, state, console);
    for (v1::Transaction& transaction : run.output.transactions)
      queued.push_back({std::move(transaction), run.system->name()});
    if (!run.asked.posts().empty()) state.steering.push_back(run.asked);
    if (run.output.steering) state.steering.push_back(*std::move(run.output.steering));
  }
  world.settle();
  return queued;
}

std::vector<QueuedTransaction> apply_outputs(std::span<Job> jobs, GameState& state,
                                             Console& console) {
  std::vector<PendingOutput> outputs;
  for (Job& job : jobs) {
    if (job.state == Job::State::kCommitted)
      outputs.push_back({job.system, job.lane, std::move(job.output), std::move(job.asked)});
  }
  std::vector<QueuedTransaction> queued = apply_outputs(outputs, state, console);
  state.world.clean_up();
  return queued;
}

}  // namespace holm::kernel
