#include "kernel/debug/capsule_recorder.hpp"

#include "absl/strings/str_cat.h"
#include "kernel/files/capsule_file.hpp"

namespace holm::kernel {

v1::Capsule::Call CapsuleRecorder::capture(const Call& call, Moment moment) const {
  return capture_call(call.sent ? *call.sent : call.system->slot().run_message.run(), *call.system,
                      {call.inbox_start, call.inbox_end - call.inbox_start}, context_.state.world,
                      moment);
}

void CapsuleRecorder::on_start(Call& call) {
  if (call.system->declaration().trigger == ecs::Trigger::kSave)
    call.sent = call.system->slot().run_message.run();
  const auto failures = call.job->failures.find(call.system);
  if (failures != call.job->failures.end() && failures->second.may_be_last_attempt() &&
      !call.job->is_probe)
    call.captured = capture(call, Moment::kBeforeRun);
}

void CapsuleRecorder::on_answer(Call& call, const v1::Answer& sent) {
  constexpr std::uint64_t kMostBytes = 64U << 20U;
  call.answer_bytes +=
      sizeof call.answers[0] + (call.answer->values ? call.answer->values->size() : 0);
  if (call.answer_bytes <= kMostBytes) call.answers.emplace_back(sent, *std::move(call.answer));
}

std::optional<v1::Capsule> CapsuleRecorder::capsule_for(Call& call, const Fault& fault) {
  const bool has_one_attempt = call.system->declaration().trigger == ecs::Trigger::kSave;
  if (!call.captured && !has_one_attempt) return std::nullopt;
  context_.state.world.sync_copies();
  if (!call.captured) call.captured = capture(call, Moment::kAfterRun);
  for (auto& [sent, answer] : call.answers) {
    const std::string values = std::move(answer.values).value_or("");
    *call.captured->add_replies() =
        capture_reply(sent, ecs::bytes_of(values), answer.type, context_.state.world);
  }

  PluginSlot& slot = call.system->slot();
  v1::Capsule capsule;
  *capsule.mutable_plugin() = context_.host.folder.follow(slot.plugin->spec());
  capsule.mutable_plugin()->clear_guest_token();
  *capsule.mutable_hello() = *slot.plugin->hello();
  *capsule.mutable_welcome() = slot.plugin->welcome();
  *capsule.mutable_declare() = *slot.plugin->declared();
  capsule.set_cause(fault.cause);
  for (BoundSystem* hook : slot.preparing_hooks()) {
    if (hook == call.system || call.system->declaration().trigger == ecs::Trigger::kMigrate) break;
    Call preparation{.system = hook, .job = call.job, .random = hook->random(), .id = call.id};
    preparation.describe(*slot.run_message.mutable_run());
    *capsule.add_calls() = capture(preparation, Moment::kAfterRun);
  }
  *capsule.add_calls() = *std::move(call.captured);
  return capsule;
}

void CapsuleRecorder::write(v1::Capsule capsule, const BoundSystem& system) {
  const absl::StatusOr<std::string> path =
      write_capsule(context_.host.folder.locate(folder_),
                    absl::StrCat(system.name(), "-", context_.state.tick), std::move(capsule));
  context_.host.console.report(
      path.ok() ? "`holm replay` repeats that run from its crash capsule: " + *path
                : absl::StrCat("that run leaves no crash capsule: ", path.status().message()),
      system.slot().plugin->name());
}

}  // namespace holm::kernel
