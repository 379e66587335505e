#include "kernel/debug/verifier.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "kernel/world/hash.hpp"

namespace holm::kernel {

void Verifier::before(std::span<Job> jobs) {
  // The hooks that only read are there for their effects outside the world.
  if (jobs.empty() || jobs.front().system->declaration().trigger > ecs::Trigger::kStart) return;
  if (std::ranges::any_of(jobs,
                          [](const Job& job) { return job.system->slot().plugin->is_external(); }))
    return;
  preparer_.prepare(jobs);
  if (!ProcessPreparer::are_prepared(jobs) ||
      std::ranges::count(jobs, Job::State::kSkipped, &Job::state) > 0)
    return;

  std::vector<Job> copies;
  const std::size_t steering = context_.state.steering.size();
  std::map<PluginSlot*, std::unique_ptr<Plugin>> originals;
  for (const Job& job : jobs) {
    copies.push_back({job.system, job.lane, job.random, job.argument});
    PluginSlot& slot = job.system->slot();
    if (originals.contains(&slot)) continue;
    originals[&slot] =
        std::exchange(slot.plugin, std::make_unique<Plugin>(slot.plugin->spec(), context_.host));
    slot.plugin->set_welcome(originals[&slot]->welcome());
    slot.grant(context_.state.world);
  }
  preparer_.prepare(copies);

  // After a fault there is nothing to compare. The real run meets it again, if it is the system's.
  for (std::size_t i = 0; i < copies.size() && copies[i].state == Job::State::kWaiting &&
                          ProcessPreparer::are_prepared(copies);
       ++i) {
    attempts_.dispatcher().dispatch({&copies[i], 1}, 1);
    if (attempts_.has_failures() || copies[i].is_void) break;
    jobs[i].expected_digest = digest(copies[i]);
    if (copies[i].output.refusal) break;
  }
  for (Failure& failure : attempts_.dispatcher().failures) failure.was_void = true;
  attempts_.roll_back_failures(copies, true);
  context_.state.steering.resize(steering);
  for (auto& [slot, plugin] : originals) {
    slot->plugin = std::move(plugin);
    for (const ecs::TypeId type : slot->writes) context_.state.world.roll_back(type);
  }
  // What the long-lived processes sent meanwhile is still to be taken in.
  attempts_.poll(Instant());
}

std::string Verifier::digest(const Job& job) const {
  const ecs::Registry& registry = context_.state.world.registry();
  ecs::Hasher hasher(context_.state.world.heap());
  const auto add_text = [&](const std::string& text) {
    hasher.add(text.size());
    hasher.add_bytes(text.data(), text.size());
  };
  hasher.add(job.output.refusal.has_value());
  if (job.output.refusal) return hasher.finish();

  for (const ecs::ColumnRef ref : job.system->written()) {
    for (const ecs::Table::Chunk& chunk : ref.table->chunks()) {
      hasher.add_values(registry.layout(ref.type()), ref.table->values(ref.column, chunk));
    }
  }
  job.output.commands.add_to(hasher, registry);
  for (const v1::Transaction& transaction : job.output.transactions)
    add_text(transaction.SerializeAsString());
  if (const auto answer = job.system->declaration().answer) {
    hasher.add_values(registry.layout(*answer), ecs::bytes_of(job.output.bytes));
  }
  return hasher.finish();
}

void Verifier::after(const Job& job) {
  if (!job.expected_digest || *job.expected_digest == digest(job)) return;
  attempts_.report_finding(
      job.system->name(),
      "gives another result in a fresh process; it depends on something outside the world, such "
      "as a variable of its own, the time or an address");
}

}  // namespace holm::kernel
