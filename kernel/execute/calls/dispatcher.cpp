#include "kernel/execute/calls/dispatcher.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "holm/layout/random.hpp"

namespace holm::kernel {

using std::chrono::steady_clock;

void Dispatcher::dispatch(std::span<Job> jobs, std::size_t limit) {
  for (const Job& job : jobs) {
    for (PluginSlot* slot : job.system->slots) {
      if (!std::exchange(calls_of(*slot).is_involved, true)) involved_.push_back(slot);
    }
  }
  collect(false);
  for (;;) {
    if (failures.empty()) start_jobs(jobs, limit);
    for (PluginSlot* slot : involved_) send_next(*slot);
    if (!is_busy()) break;
    context_.state.world.sync_copies(ecs::World::Beside::kRuns);
    collect(!wait_for_answers());
    serve_while_debugged();
  }
  // Another plugin's death may be the cause.
  if (!failures.empty()) collect(true);
  for (const PluginSlot* slot : involved_) calls_of(*slot).is_involved = false;
  involved_.clear();
}

void Dispatcher::serve_while_debugged() {
  for (PluginSlot* slot : involved_) {
    if (slot->plugin->is_held() && !calls_of(*slot).stack.empty() && context_.while_held())
      fail(*slot, "was held by a debugger as the game ended");
  }
}

void Dispatcher::poll(Instant deadline) {
  for (const PluginSlot& slot : context_.slots)
    deadline = std::min(deadline, slot.plugin->next_deadline());
  context_.host.server.poll(has_uncollected_ ? Instant() : deadline);
  collect(true);
}

Dispatcher::CallStack& Dispatcher::calls_of(const PluginSlot& slot) {
  return stacks_[slot.position];
}

bool Dispatcher::is_busy() {
  return std::ranges::any_of(involved_, [&](const PluginSlot* slot) {
    return !calls_of(*slot).stack.empty() || !calls_of(*slot).queue.empty();
  });
}

std::chrono::nanoseconds Dispatcher::deadline_of(const BoundSystem& system) const {
  return ecs::is_hook(system.declaration().trigger) ? context_.host.limits.hook()
                                                    : context_.host.limits.run;
}

void Dispatcher::start_jobs(std::span<Job> jobs, std::size_t limit) {
  auto running =
      static_cast<std::size_t>(std::ranges::count(jobs, Job::State::kRunning, &Job::state));
  for (Job& job : jobs) {
    if (job.state != Job::State::kWaiting || running >= limit) continue;
    const PluginSlot& slot = job.system->slot();
    if (!calls_of(slot).stack.empty() || !calls_of(slot).queue.empty()) continue;
    job.is_split |= !slot.plugin->progress.takes_batches;
    job.last_finished = 0;
    job.state = Job::State::kRunning;
    job.is_void = false;
    job.asked.Clear();
    ++running;
    start(std::make_shared<Call>(Call{.system = job.system,
                                      .job = &job,
                                      .random = job.random,
                                      .arguments = job.argument,
                                      .rows = job.rows,
                                      .runs = job.is_split ? 1 : 1 + job.followers.size()}));
  }
}

void Dispatcher::start(const std::shared_ptr<Call>& call) {
  PluginSlot& slot = call->system->slot();
  // A process has not been seen to keep to its grants until it has answered once.
  if (!std::exchange(slot.plugin->progress.has_segments, true)) context_.state.world.sync_copies();
  context_.state.world.sync_copies(slot.writes);

  slot.plugin->progress.has_worked = slot.is_prepared();
  call->id = std::exchange(next_id_, next_id_ + call->runs);
  const v1::ToPlugin& message = call->describe();
  if (const auto& recorder = context_.instruments.crash_recorder) recorder->on_start(*call);

  calls_of(slot).stack.push_back(call);
  call->started = steady_clock::now();
  call->time_left = TimeBudget(deadline_of(*call->system));
  resume(*call, message);
}

void Dispatcher::resume(Call& call, const v1::ToPlugin& message) {
  Plugin& plugin = *call.system->slot().plugin;
  plugin.set_deadline(steady_clock::now(), call.time_left);
  plugin.send(message);
}

// Gives a plugin that has nothing to do the answer that it waits for, or else the next ask.
void Dispatcher::send_next(PluginSlot& slot) {
  CallStack& calls = calls_of(slot);
  Call* const top = calls.stack.empty() ? nullptr : calls.stack.back().get();
  if (top != nullptr && top->answer) {
    v1::ToPlugin message;
    v1::Answer& wire = *message.mutable_answer();
    wire.set_id(top->id);
    wire.set_reason(top->answer->reason);
    slot.inbox_used = top->inbox_end;
    if (top->answer->values)
      slot.deliver(ecs::bytes_of(*top->answer->values), top->answer->rows, *wire.mutable_answers());
    slot.plugin->grants.announce(*wire.mutable_segments());
    if (const auto& recorder = context_.instruments.crash_recorder) recorder->on_answer(*top, wire);
    top->answer.reset();
    top->is_asking = false;
    resume(*top, message);
  } else if ((top == nullptr || top->is_asking) && !calls.queue.empty()) {
    start(calls.queue.front());
    calls.queue.pop_front();
  }
}

bool Dispatcher::wait_for_answers() {
  Instant deadline = Instant::max();
  bool awaits_stream = false;
  for (const PluginSlot* slot : involved_) {
    deadline = std::min(deadline, slot->plugin->next_deadline());
    const auto& stack = calls_of(*slot).stack;
    awaits_stream |=
        !stack.empty() && !stack.back()->is_asking && !slot->plugin->progress.has_pipes;
  }
  if (!awaits_stream) return context_.host.server.poll_pipes(deadline);
  context_.host.server.poll(deadline);
  return false;
}

void Dispatcher::collect(bool of_all) {
  const Instant now = steady_clock::now();
  has_uncollected_ = !of_all && !context_.host.has_exits.load(std::memory_order_relaxed);
  if (!has_uncollected_) {
    context_.host.has_exits = false;
    for (PluginSlot& slot : context_.slots) collect(slot, now);
  } else {
    for (PluginSlot* slot : involved_) collect(*slot, now);
  }
}

void Dispatcher::collect(PluginSlot& slot, Instant now) {
  Plugin& plugin = *slot.plugin;
  if (plugin.next_deadline() <= now) {
    // An answer that came in time may still be unread, if the kernel itself was held up.
    if (plugin.has_live_process()) context_.host.server.drain();
    if (follow_progress(slot)) plugin.set_deadline(now, calls_of(slot).stack.back()->time_left);
  }
  Plugin::Event event = plugin.poll(now);
  if (Fault* fault = std::get_if<Fault>(&event)) {
    on_fault(slot, std::move(*fault));
  } else if (const auto* message = std::get_if<const v1::FromPlugin*>(&event)) {
    on_message(slot, **message);
  }
}

bool Dispatcher::follow_progress(PluginSlot& slot) {
  const auto& stack = calls_of(slot).stack;
  if (stack.empty() || stack.back()->runs == 1) return false;
  Call& call = *stack.back();
  const std::uint64_t id = slot.batch_progress();
  return id > call.id + call.nth && call.move_to(id);
}

void Dispatcher::on_message(PluginSlot& slot, const v1::FromPlugin& message) {
  if (message.has_frame()) {
    frame = message.frame();
    return;
  }
  const auto& stack = calls_of(slot).stack;
  if (stack.empty() || stack.back()->is_asking) return fail(slot, "sent a message out of turn");
  const std::shared_ptr<Call> call = stack.back();
  if (!call->move_to(message.has_done() ? message.done().id() : message.ask().id())) {
    return fail(slot, "answered another run than the one in progress");
  }
  // Time under a debugger does not count.
  if (message.has_ask()) call->time_left = slot.plugin->time_left(steady_clock::now());
  slot.plugin->clear_deadline();
  const absl::Status status =
      message.has_done() ? finish(*call, message.done()) : ask(call, message.ask());
  if (status.ok()) return;
  // The kernel sees only what all the runs of a batch have left.
  call->job->is_void |= call->nth > 0;
  call->job->is_split = true;
  fail(slot, absl::StrCat("passed ", status.message()));
}

absl::Status Dispatcher::finish(Call& call, const v1::Done& done) {
  Job& job = *call.job;
  for (std::size_t nth = 0; nth < call.nth; ++nth) {
    if (absl::Status status = check_columns(job.nth_system(nth), context_.state.world);
        !status.ok())
      return status;
  }
  const Lane lane = call.nth == 0 ? job.lane : job.followers[call.nth - 1].lane;
  absl::StatusOr<RunOutput> output =
      read_output(done, *call.system, lane, call.rows, context_.state);
  if (!output.ok()) return output.status();
  for (std::size_t nth = call.nth + 1; nth < call.runs; ++nth)
    job.nth_system(nth).forget_description();
  count_times(call, done);
  PluginSlot& slot = call.system->slot();
  slot.inbox_used = call.inbox_start;
  calls_of(slot).stack.pop_back();

  if (!call.is_asked) {
    job.last_finished = call.nth;
    job.output = *std::move(output);
    job.state = Job::State::kAnswered;
  } else if (const std::shared_ptr<Call> asker = call.asker.lock()) {
    call.system->skips_in_a_row = 0;
    if (output->steering) call.job->asked.mutable_posts()->MergeFrom(output->steering->posts());
    asker->answer = output->refusal ? Call::Answer{.reason = *output->refusal}
                                    : Call::Answer{std::move(output->bytes), call.rows, "",
                                                   call.system->declaration().answer};
  }
  return absl::OkStatus();
}

// The last run of a batch gets the time that the others have left over.
void Dispatcher::count_times(const Call& call, const v1::Done& done) {
  const Instant now = steady_clock::now();
  PluginSlot& slot = call.system->slot();
  slot.run_time += now - call.started;
  Instant start = call.started;
  for (std::size_t nth = 0; nth <= call.nth; ++nth) {
    BoundSystem& system = nth == call.nth ? *call.system : call.job->nth_system(nth);
    std::chrono::nanoseconds took = now - start;
    if (nth < call.nth) {
      const bool is_given = std::cmp_less(nth, done.earlier_nanoseconds_size());
      took = std::chrono::nanoseconds(std::min<std::uint64_t>(
          is_given ? done.earlier_nanoseconds(static_cast<int>(nth)) : 0, took.count()));
    }
    context_.trace.add(slot.plugin->name(), system.name(), start, start + took, context_.state.tick,
                       done.has_refusal() ? "refused" : "done");
    system.run_time += took;
    ++system.finished_runs;
    start += took;
  }
}

absl::Status Dispatcher::ask(const std::shared_ptr<Call>& call, const v1::Ask& ask) {
  if (ask.system() >= call->system->callees.size())
    return absl::InvalidArgumentError("an ask that it did not declare");
  call->is_asking = true;
  const std::uint64_t random = layout::Random(call->random).fork(call->asks++).next();
  const auto decline = [&](const char* why) {
    call->answer = Call::Answer{
        .reason = absl::StrCat(call->system->declaration().asks[ask.system()], " ", why)};
    return absl::OkStatus();
  };

  BoundSystem* const callee = call->system->callees[ask.system()];
  if (callee == nullptr) return decline("is not in this game");
  if (callee->slot().is_quarantined()) return decline("is quarantined");
  const auto failed = call->job->failures.find(callee);
  if (failed != call->job->failures.end() && failed->second.are_final())
    return decline("keeps failing");
  if (!callee->slot().is_prepared()) {
    call->job->is_void = true;
    return decline("has failed");
  }
  auto arguments = read_messages(call->system->slot(), callee->declaration().argument,
                                 ask.arguments_offset(), ask.rows(), context_.state.world);
  if (!arguments.ok()) return arguments.status();
  calls_of(callee->slot())
      .queue.push_back(std::make_shared<Call>(
          Call{callee, call->job, true, call, random, *std::move(arguments), ask.rows()}));
  return absl::OkStatus();
}

void Dispatcher::fail(PluginSlot& slot, std::string cause) {
  on_fault(slot, slot.plugin->fail(std::move(cause)));
}

// Whoever waits for this plugin is told that there is no answer, which lets that run end by itself.
void Dispatcher::on_fault(PluginSlot& slot, Fault fault) {
  follow_progress(slot);
  CallStack calls = std::exchange(calls_of(slot), {.is_involved = calls_of(slot).is_involved});
  Failure& failure = failures.emplace_back(Failure{&slot, std::move(fault)});
  if (!calls.stack.empty()) {
    Call& top = *calls.stack.back();
    failure.system = top.system;
    failure.job = top.job;
    // Any run of a batch may have mapped it.
    top.job->is_void |= failure.fault.mapped_too_much && top.nth > 0;
    top.job->is_split |= failure.fault.mapped_too_much;
    failure.was_void = top.job->is_void;
    failure.earlier_runs = top.nth;
    if (failure.fault.missed_deadline)
      failure.fault.cause = "passed its deadline of " + in_seconds(deadline_of(*top.system));
    if (const auto& recorder = context_.instruments.crash_recorder)
      failure.capsule = recorder->capsule_for(top, failure.fault);
  }
  slot.inbox_used = 0;
  std::for_each(calls.stack.rbegin(), calls.stack.rend(), [&](const std::shared_ptr<Call>& call) {
    context_.trace.add(slot.plugin->name(), call->system->name(), call->started,
                       steady_clock::now(), context_.state.tick, "failed");
    calls.queue.push_back(call);
  });
  for (const std::shared_ptr<Call>& call : calls.queue) {
    call->job->is_void = true;
    if (!call->is_asked) call->job->state = Job::State::kLost;
    if (const std::shared_ptr<Call> asker = call->asker.lock())
      asker->answer = Call::Answer{.reason = call->system->name() + " has failed"};
  }
}

}  // namespace holm::kernel
