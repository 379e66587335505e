// What a crash capsule needs of a call. What may be a last attempt is copied before it begins. A
// save hook has no other, so its call is put together afterwards, from the committed world.
#include "kernel/runtime/dispatcher.hpp"

namespace holm::kernel {

v1::Capsule::Call Dispatcher::capture(const Call& call, Moment moment) const {
  return capture_call(call.system->last_run(), *call.system,
                      {call.inbox_start, call.inbox_end - call.inbox_start}, state_.world, moment);
}

void Dispatcher::capture_if_last_attempt(Call& call) const {
  const auto failures = call.job->failures.find(call.system);
  if (makes_capsules_ && failures != call.job->failures.end() &&
      failures->second.may_be_last_attempt() && !call.job->is_probe)
    call.captured = capture(call, Moment::kBeforeRun);
}

void Dispatcher::keep_answer(Call& call, const v1::Answer& sent) const {
  constexpr std::uint64_t kMostBytes = 64U << 20U;
  if (!makes_capsules_) return;
  call.answer_bytes +=
      sizeof call.answers[0] + (call.answer->values ? call.answer->values->size() : 0);
  if (call.answer_bytes <= kMostBytes) call.answers.emplace_back(sent, *std::move(call.answer));
}

std::optional<v1::Capsule> Dispatcher::capsule_for(Call& call, const Fault& fault) {
  const bool has_one_attempt = call.system->declaration().trigger == ecs::Trigger::kSave;
  if (!call.captured && !(makes_capsules_ && has_one_attempt)) return std::nullopt;
  state_.world.settle();
  if (!call.captured) call.captured = capture(call, Moment::kAfterRun);
  for (auto& [sent, answer] : call.answers) {
    const std::string values = std::move(answer.values).value_or("");
    *call.captured->add_replies() =
        capture_reply(sent, ecs::bytes_of(values), answer.type, state_.world);
  }

  const Seat& seat = call.system->seat();
  v1::Capsule capsule;
  *capsule.mutable_plugin() = host_.folder.follow(seat.plugin->spec());
  capsule.mutable_plugin()->clear_guest_token();
  *capsule.mutable_hello() = *seat.plugin->hello();
  *capsule.mutable_welcome() = seat.plugin->welcome();
  *capsule.mutable_declare() = *seat.plugin->declared();
  capsule.set_cause(fault.cause);
  for (BoundSystem* hook : seat.preparing_hooks()) {
    if (hook == call.system || call.system->declaration().trigger == ecs::Trigger::kMigrate) break;
    Call preparation{.system = hook, .job = call.job, .random = hook->random()};
    describe(preparation);
    *capsule.add_calls() = capture(preparation, Moment::kAfterRun);
  }
  *capsule.add_calls() = *std::move(call.captured);
  return capsule;
}

}  // namespace holm::kernel
