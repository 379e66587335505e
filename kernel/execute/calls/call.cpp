#include "kernel/execute/calls/call.hpp"

namespace holm::kernel {

v1::ToPlugin& Call::describe() {
  PluginSlot& slot = system->slot();
  inbox_start = slot.inbox_used;
  v1::ToPlugin& message = system->describe_run(job->lane, job->events);
  v1::Run& run = *message.mutable_run();
  const ecs::Trigger trigger = system->declaration().trigger;
  if (trigger == ecs::Trigger::kManual || trigger == ecs::Trigger::kMigrate)
    slot.deliver(ecs::bytes_of(arguments), rows, *run.mutable_arguments());
  if (trigger == ecs::Trigger::kMigrate)
    slot.deliver(ecs::bytes_of(job->migrated), rows, *run.mutable_migrated());
  if (trigger == ecs::Trigger::kLoad)
    slot.deliver(ecs::bytes_of(*slot.saved_state), slot.saved_state->size(), *run.mutable_state());
  inbox_end = slot.inbox_used;
  run.set_id(id);
  run.set_random(random);
  return message;
}

}  // namespace holm::kernel
