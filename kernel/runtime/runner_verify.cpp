// `verify`: before each run, a fresh process of the same plugin does it too, and is undone. A
// system whose results differ would not survive a crash unchanged.
#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "kernel/runtime/runner.hpp"
#include "kernel/world/hash.hpp"

namespace holm::kernel {

void Runner::rehearse(std::span<Job> jobs) {
  // The hooks that only read are there for their effects outside the world.
  if (jobs.empty() || jobs.front().system->declaration().trigger > ecs::Trigger::kStart) return;
  if (std::ranges::any_of(jobs,
                          [](const Job& job) { return job.system->seat().plugin->is_external(); }))
    return;
  prepare(jobs);
  if (!are_prepared(jobs) || std::ranges::count(jobs, Job::State::kSkipped, &Job::state) > 0)
    return;

  std::vector<Job> doubles;
  const std::size_t steering = state_.steering.size();
  std::map<Seat*, std::unique_ptr<Plugin>> originals;
  for (const Job& job : jobs) {
    doubles.push_back({job.system, job.lane, job.random, job.argument});
    Seat& seat = job.system->seat();
    if (originals.contains(&seat)) continue;
    originals[&seat] =
        std::exchange(seat.plugin, std::make_unique<Plugin>(seat.plugin->spec(), host_));
    seat.plugin->set_welcome(originals[&seat]->welcome());
    seat.grant(state_.world);
  }
  prepare(doubles);

  // After a fault there is nothing to compare. The real run meets it again, if it is the system's.
  for (std::size_t i = 0;
       i < doubles.size() && doubles[i].state == Job::State::kWaiting && are_prepared(doubles);
       ++i) {
    dispatcher_.fly({&doubles[i], 1}, 1);
    if (!dispatcher_.casualties.empty() || doubles[i].is_void) break;
    jobs[i].rehearsal = digest(doubles[i]);
    if (doubles[i].output.refusal) break;
  }
  for (Casualty& casualty : dispatcher_.casualties) casualty.was_misled = true;
  reckon(doubles, true);
  state_.steering.resize(steering);
  for (auto& [seat, plugin] : originals) {
    seat->plugin = std::move(plugin);
    for (const ecs::TypeId type : seat->writes) state_.world.roll_back(type);
  }
  // What the long-lived processes sent meanwhile is still to be taken in.
  tend(Instant());
}

std::string Runner::digest(const Job& job) const {
  const ecs::Registry& registry = state_.world.registry();
  ecs::Hasher hasher(state_.world.heap());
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

void Runner::compare(const Job& job) {
  if (!job.rehearsal || *job.rehearsal == digest(job)) return;
  accuse(job.system->name(),
         "gives another result in a fresh process; it depends on something outside the world, such "
         "as a variable of its own, the time or an address");
}

void Runner::accuse(const std::string& systems, const std::string& finding) {
  if (!suspects_.insert(systems + finding).second) return;
  host_.console.report(absl::StrCat(settings_.verify ? "verify: " : "", systems, " at tick ",
                                    state_.tick, " ", finding));
}

}  // namespace holm::kernel
