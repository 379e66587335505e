#include "kernel/runtime/dispatcher.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "holm/layout/random.hpp"

namespace holm::kernel {

using std::chrono::steady_clock;

void Dispatcher::fly(std::span<Job> jobs, std::size_t limit) {
  collect();
  do {
    if (casualties.empty()) start_jobs(jobs, limit);
    for (Seat& seat : seats_) pass_on(seat);
    if (!is_busy()) return;
    state_.world.settle(ecs::World::Beside::kRuns);
    tend(Instant::max());
    bear_with_debuggers();
  } while (is_busy());
}

void Dispatcher::bear_with_debuggers() {
  for (Seat& seat : seats_) {
    if (seat.plugin->is_held() && !desk_of(seat).stack.empty() && while_held_())
      fail(seat, "was held by a debugger as the game ended");
  }
}

void Dispatcher::tend(Instant deadline) {
  wait(deadline);
  collect();
}

Dispatcher::Desk& Dispatcher::desk_of(const Seat& seat) { return desks_[seat.position]; }

bool Dispatcher::is_busy() const {
  return std::ranges::any_of(
      desks_, [](const Desk& desk) { return !desk.stack.empty() || !desk.queue.empty(); });
}

std::chrono::nanoseconds Dispatcher::deadline_of(const BoundSystem& system) const {
  return ecs::is_hook(system.declaration().trigger) ? host_.limits.hook() : host_.limits.run;
}

void Dispatcher::start_jobs(std::span<Job> jobs, std::size_t limit) {
  auto running =
      static_cast<std::size_t>(std::ranges::count(jobs, Job::State::kRunning, &Job::state));
  for (Job& job : jobs) {
    const Desk& desk = desk_of(job.system->seat());
    if (job.state != Job::State::kWaiting || running >= limit || !desk.stack.empty() ||
        !desk.queue.empty())
      continue;
    job.state = Job::State::kRunning;
    job.is_void = false;
    job.asked.Clear();
    ++running;
    start(std::make_shared<Call>(Call{.system = job.system,
                                      .job = &job,
                                      .random = job.random,
                                      .arguments = job.argument,
                                      .rows = job.rows}));
  }
}

v1::ToPlugin& Dispatcher::describe(Call& call) {
  Seat& seat = call.system->seat();
  call.inbox_start = seat.inbox_used;
  v1::ToPlugin& message = call.system->describe_run(call.job->lane, call.job->events);
  v1::Run& run = *message.mutable_run();
  const ecs::Trigger trigger = call.system->declaration().trigger;
  if (trigger == ecs::Trigger::kManual || trigger == ecs::Trigger::kMigrate)
    seat.deliver(ecs::bytes_of(call.arguments), call.rows, *run.mutable_arguments());
  if (trigger == ecs::Trigger::kMigrate)
    seat.deliver(ecs::bytes_of(call.job->migrated), call.rows, *run.mutable_migrated());
  if (trigger == ecs::Trigger::kLoad)
    seat.deliver(ecs::bytes_of(*seat.saved_state), seat.saved_state->size(), *run.mutable_state());
  call.inbox_end = seat.inbox_used;
  run.set_id(call.id = ++last_id_);
  run.set_random(call.random);
  return message;
}

void Dispatcher::start(const std::shared_ptr<Call>& call) {
  Seat& seat = call->system->seat();
  // A process has not been seen to keep to its grants until it has answered once.
  if (!std::exchange(seat.plugin->progress.has_segments, true)) state_.world.settle();
  state_.world.settle(seat.writes);

  seat.plugin->progress.has_worked = seat.is_prepared();
  v1::ToPlugin& message = describe(*call);
  seat.plugin->grants.announce(*message.mutable_run()->mutable_segments());
  capture_if_last_attempt(*call);

  desk_of(seat).stack.push_back(call);
  call->started = steady_clock::now();
  call->time_left = Plugin::Allowance(deadline_of(*call->system));
  call->system->abridge([&] { resume(*call, message); });
}

void Dispatcher::resume(Call& call, const v1::ToPlugin& message) {
  Plugin& plugin = *call.system->seat().plugin;
  plugin.set_deadline(steady_clock::now(), call.time_left);
  plugin.send(message);
}

// Gives a plugin that has nothing to do the answer that it waits for, or else the next ask.
void Dispatcher::pass_on(Seat& seat) {
  Desk& desk = desk_of(seat);
  Call* const top = desk.stack.empty() ? nullptr : desk.stack.back().get();
  if (top != nullptr && top->answer) {
    v1::ToPlugin message;
    v1::Answer& wire = *message.mutable_answer();
    wire.set_id(top->id);
    wire.set_reason(top->answer->reason);
    seat.inbox_used = top->inbox_end;
    if (top->answer->values)
      seat.deliver(ecs::bytes_of(*top->answer->values), top->answer->rows, *wire.mutable_answers());
    seat.plugin->grants.announce(*wire.mutable_segments());
    keep_answer(*top, wire);
    top->answer.reset();
    top->is_asking = false;
    resume(*top, message);
  } else if ((top == nullptr || top->is_asking) && !desk.queue.empty()) {
    start(desk.queue.front());
    desk.queue.pop_front();
  }
}

void Dispatcher::wait(Instant deadline) {
  bool awaits_shortcut = false;
  bool awaits_stream = false;
  for (const Seat& seat : seats_) {
    deadline = std::min(deadline, seat.plugin->next_deadline());
    const auto& stack = desk_of(seat).stack;
    if (!stack.empty() && !stack.back()->is_asking)
      (seat.plugin->progress.has_shortcut ? awaits_shortcut : awaits_stream) = true;
  }
  awaits_shortcut && !awaits_stream ? host_.server.poll_shortcuts(deadline)
                                    : host_.server.poll(deadline);
}

void Dispatcher::collect() {
  const Instant now = steady_clock::now();
  // An answer that came in time may still be unread, if the kernel itself was held up.
  if (std::ranges::any_of(seats_, [&](const Seat& seat) {
        return seat.plugin->next_deadline() <= now && seat.plugin->has_live_process();
      })) {
    host_.server.drain();
  }
  for (Seat& seat : seats_) {
    Plugin::Event event = seat.plugin->poll(now);
    if (Fault* fault = std::get_if<Fault>(&event)) {
      lose(seat, std::move(*fault));
    } else if (const auto* message = std::get_if<const v1::FromPlugin*>(&event)) {
      take(seat, **message);
    }
  }
}

void Dispatcher::take(Seat& seat, const v1::FromPlugin& message) {
  if (message.has_frame()) {
    frame = message.frame();
    return;
  }
  const auto& stack = desk_of(seat).stack;
  if (stack.empty() || stack.back()->is_asking) return fail(seat, "sent a message out of turn");
  const std::shared_ptr<Call> call = stack.back();
  if ((message.has_done() ? message.done().id() : message.ask().id()) != call->id) {
    return fail(seat, "answered another run than the one in progress");
  }
  // Time under a debugger does not count.
  if (message.has_ask()) call->time_left = seat.plugin->time_left(steady_clock::now());
  seat.plugin->clear_deadline();
  const absl::Status status =
      message.has_done() ? finish(*call, message.done()) : ask(call, message.ask());
  if (!status.ok()) fail(seat, absl::StrCat("passed ", status.message()));
}

absl::Status Dispatcher::finish(Call& call, const v1::Done& done) {
  absl::StatusOr<RunOutput> output =
      read_output(done, *call.system, call.job->lane, call.rows, state_);
  if (!output.ok()) return output.status();
  Seat& seat = call.system->seat();
  trace_.add(seat.plugin->name(), call.system->name(), call.started, state_.tick,
             output->refusal ? "refused" : "done");
  const auto took = steady_clock::now() - call.started;
  seat.run_time += took;
  call.system->run_time += took;
  ++call.system->finished_runs;
  seat.inbox_used = call.inbox_start;
  desk_of(seat).stack.pop_back();

  if (!call.is_asked) {
    call.job->output = *std::move(output);
    call.job->state = Job::State::kAnswered;
  } else if (const std::shared_ptr<Call> asker = call.asker.lock()) {
    call.system->skips_in_a_row = 0;
    if (output->steering) call.job->asked.mutable_posts()->MergeFrom(output->steering->posts());
    asker->answer = output->refusal ? Answer{.reason = *output->refusal}
                                    : Answer{std::move(output->bytes), call.rows, "",
                                             call.system->declaration().answer};
  }
  return absl::OkStatus();
}

absl::Status Dispatcher::ask(const std::shared_ptr<Call>& call, const v1::Ask& ask) {
  if (ask.system() >= call->system->callees.size())
    return absl::InvalidArgumentError("an ask that it did not declare");
  call->is_asking = true;
  const std::uint64_t random = layout::Random(call->random).fork(call->asks++).next();
  const auto decline = [&](const char* why) {
    call->answer =
        Answer{.reason = absl::StrCat(call->system->declaration().asks[ask.system()], " ", why)};
    return absl::OkStatus();
  };

  BoundSystem* const callee = call->system->callees[ask.system()];
  if (callee == nullptr) return decline("is not in this game");
  if (callee->seat().is_quarantined()) return decline("is quarantined");
  if (call->job->failures[callee].are_final()) return decline("keeps failing");
  if (!callee->seat().is_prepared()) {
    call->job->is_void = true;
    return decline("has failed");
  }
  auto arguments = read_messages(call->system->seat(), callee->declaration().argument,
                                 ask.arguments_offset(), ask.rows(), state_.world);
  if (!arguments.ok()) return arguments.status();
  desk_of(callee->seat())
      .queue.push_back(std::make_shared<Call>(
          Call{callee, call->job, true, call, random, *std::move(arguments), ask.rows()}));
  return absl::OkStatus();
}

void Dispatcher::fail(Seat& seat, std::string cause) {
  lose(seat, seat.plugin->fail(std::move(cause)));
}

// Whoever waits for this plugin is told that there is no answer, which lets that run end by itself.
void Dispatcher::lose(Seat& seat, Fault fault) {
  Desk desk = std::exchange(desk_of(seat), {});
  Casualty& casualty = casualties.emplace_back(Casualty{&seat, std::move(fault)});
  if (!desk.stack.empty()) {
    Call& top = *desk.stack.back();
    casualty.culprit = top.system;
    casualty.job = top.job;
    casualty.was_misled = top.job->is_void;
    if (casualty.fault.missed_deadline)
      casualty.fault.cause = "passed its deadline of " + in_seconds(deadline_of(*top.system));
    casualty.capsule = capsule_for(top, casualty.fault);
  }
  seat.inbox_used = 0;
  std::for_each(desk.stack.rbegin(), desk.stack.rend(), [&](const std::shared_ptr<Call>& call) {
    trace_.add(seat.plugin->name(), call->system->name(), call->started, state_.tick, "failed");
    desk.queue.push_back(call);
  });
  for (const std::shared_ptr<Call>& call : desk.queue) {
    call->job->is_void = true;
    if (!call->is_asked) call->job->state = Job::State::kLost;
    if (const std::shared_ptr<Call> asker = call->asker.lock())
      asker->answer = Answer{.reason = call->system->name() + " has failed"};
  }
}

}  // namespace holm::kernel
