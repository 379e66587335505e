#include "kernel/execute/calls/call.hpp"

namespace holm::kernel {
namespace {

void describe_batch(Call& call, v1::Batch& batch) {
  const Job& job = *call.job;
  batch.Clear();
  batch.set_id(call.id);
  for (std::size_t nth = 0; nth < call.runs; ++nth) {
    const auto [system, lane, random] =
        nth == 0 ? Follower{job.system, job.lane, job.random} : job.followers[nth - 1];
    batch.add_systems(system->id());
    batch.add_randoms(random);
    if (system->can_repeat()) continue;
    v1::Run& run = *batch.add_runs();
    system->describe_run(lane, std::nullopt, false, run);
    system->ask_to_keep(run);
    run.set_id(call.id + nth);
    run.set_random(random);
  }
  const GameState& state = call.system->state();
  batch.set_tick(state.tick);
  batch.set_slots(static_cast<std::uint32_t>(state.world.index().slots().size()));
}

}  // namespace

v1::ToPlugin& Call::describe() {
  PluginSlot& slot = system->slot();
  Grants& grants = slot.plugin->grants;
  v1::ToPlugin& message = runs > 1 ? slot.batch_message : slot.run_message;
  google::protobuf::RepeatedPtrField<v1::Segment> segments;
  grants.announce(segments);
  inbox_start = slot.inbox_used;
  // An announcement makes the process's chunks stale, and the inbox may grow on the way.
  for (int announced = -1; announced != segments.size(); grants.announce(segments)) {
    announced = segments.size();
    slot.inbox_used = inbox_start;
    runs > 1 ? describe_batch(*this, *message.mutable_batch()) : describe(*message.mutable_run());
  }
  inbox_end = slot.inbox_used;
  segments.Swap(runs > 1 ? message.mutable_batch()->mutable_segments()
                         : message.mutable_run()->mutable_segments());
  return message;
}

void Call::describe(v1::Run& run) {
  PluginSlot& slot = system->slot();
  const ecs::Trigger trigger = system->declaration().trigger;
  run.Clear();
  inbox_start = slot.inbox_used;
  // These may go into a crash capsule.
  const bool is_whole = ecs::is_hook(trigger) || job->failures.contains(system);
  system->describe_run(job->lane, job->events, is_whole, run);
  if (trigger == ecs::Trigger::kManual || trigger == ecs::Trigger::kMigrate)
    slot.deliver(ecs::bytes_of(arguments), rows, *run.mutable_arguments());
  if (trigger == ecs::Trigger::kMigrate)
    slot.deliver(ecs::bytes_of(job->migrated), rows, *run.mutable_migrated());
  if (trigger == ecs::Trigger::kLoad)
    slot.deliver(ecs::bytes_of(*slot.saved_state), slot.saved_state->size(), *run.mutable_state());
  inbox_end = slot.inbox_used;
  run.set_id(id);
  run.set_random(random);
}

bool Call::move_to(std::uint64_t run_id) {
  if (run_id - id >= runs) return false;
  nth = run_id - id;
  if (runs > 1) system = &job->nth_system(nth);
  return true;
}

}  // namespace holm::kernel
