#include "kernel/debug/capsule_replay.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/files/capsule_file.hpp"
#include "kernel/host/exiting_plugins.hpp"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

absl::Status damaged() { return absl::DataLossError("the capsule is damaged"); }

// Without what serves only to load saves, and that no run depends on.
std::string calls_of(v1::Declare declared) {
  for (v1::System& system : *declared.mutable_systems()) {
    system.clear_identity();
    system.clear_state();
  }
  return declared.SerializeAsString();
}

}  // namespace

CapsuleReplay::CapsuleReplay(v1::GameSpec spec) : spec_(std::move(spec)), host_(spec_, nullptr) {}

CapsuleReplay::~CapsuleReplay() {
  ExitingPlugins exiting;
  if (plugin_) exiting.add(std::move(plugin_));
  exiting.wait_for_all(host_.server);
}

absl::StatusOr<bool> CapsuleReplay::fails_again() {
  const absl::StatusOr<v1::Capsule> capsule = read_capsule(spec_.capsule());
  if (!capsule.ok()) return capsule.status();
  if (absl::Status status = shake_hands(*capsule); !status.ok()) return status;

  std::string subject;
  for (const v1::Capsule::Call& call : capsule->calls()) {
    if (std::cmp_greater_equal(call.run().system(), capsule->declare().systems_size()))
      return damaged();
    const v1::System& system = capsule->declare().systems(static_cast<int>(call.run().system()));
    subject = absl::StrCat(plugin_->name(), ".", system.name(), " at tick ", call.run().tick());
    const auto failure = repeat(call, ecs::is_hook(static_cast<ecs::Trigger>(system.trigger())));
    if (!failure.ok()) return failure.status();
    if (*failure) {
      host_.console.report(absl::StrCat(subject, " ", **failure));
      return true;
    }
  }
  host_.console.report(
      absl::StrCat(subject, " ran to its end this time; in the game it ", capsule->cause()));
  return false;
}

absl::Status CapsuleReplay::shake_hands(const v1::Capsule& capsule) {
  if (spec_.plugins_size() != 1) return absl::InvalidArgumentError("a replay takes one plugin");
  plugin_ = std::make_unique<Plugin>(spec_.plugins(0), host_);
  plugin_->set_welcome(capsule.welcome());
  plugin_->start();
  while (plugin_->state() != Plugin::State::kReady) {
    if (plugin_->state() == Plugin::State::kQuarantined)
      return absl::AbortedError("the run cannot be repeated without " + plugin_->name());
    if (host_.is_stopping) return absl::CancelledError("stopped before the run began");
    host_.server.poll(plugin_->next_deadline());
    plugin_->poll(steady_clock::now());
  }
  const auto same_layout = [](const v1::Type& one, const v1::Type& other) {
    return one.name() == other.name() && !ecs::layout_difference(from_wire(one), from_wire(other));
  };
  if (calls_of(*plugin_->declared()) == calls_of(capsule.declare()) &&
      std::ranges::equal(plugin_->hello()->types(), capsule.hello().types(), same_layout))
    return absl::OkStatus();
  return absl::FailedPreconditionError("this build of " + plugin_->name() +
                                       " declares other types or systems than the capsule's");
}

absl::Status CapsuleReplay::lay_out(Segments& segments, const Extents& extents) {
  for (const v1::Segment& wire : segments) {
    if (wire.size() > os::Segment::kMaxSize || segments_.size() > 2 * ecs::kMaxTypes)
      return damaged();
    os::Segment& segment = segments_
                               .try_emplace(wire.id(), absl::StrCat("segment ", wire.id()),
                                            wire.writable() ? os::Segment::Sharing::kWritable
                                                            : os::Segment::Sharing::kSealed)
                               .first->second;
    segment.grow(wire.size());
    plugin_->grants.add(wire.id(), segment, wire.writable());
  }
  for (const v1::Capsule::Extent& extent : extents) {
    const auto found = segments_.find(extent.segment());
    if (found == segments_.end() || extent.offset() > found->second.size() ||
        extent.data().size() > found->second.size() - extent.offset())
      return damaged();
    std::ranges::copy(extent.data(), found->second.as<char>(extent.offset()));
  }
  segments.Clear();
  plugin_->grants.announce(segments);
  return absl::OkStatus();
}

absl::StatusOr<std::optional<std::string>> CapsuleReplay::repeat(const v1::Capsule::Call& call,
                                                                 bool is_hook) {
  const std::chrono::nanoseconds allowed = is_hook ? host_.limits.hook() : host_.limits.run;
  v1::ToPlugin message;
  *message.mutable_run() = call.run();
  absl::Status status = lay_out(*message.mutable_run()->mutable_segments(), call.extents());
  plugin_->set_deadline(steady_clock::now(), TimeBudget(allowed));
  for (int asks = 0; status.ok(); ++asks) {
    plugin_->send(message);
    const absl::StatusOr<Plugin::Event> event = next_event();
    if (!event.ok()) return event.status();
    if (const Fault* fault = std::get_if<Fault>(&*event))
      return fault->missed_deadline ? "passed its deadline of " + in_seconds(allowed)
                                    : fault->cause;
    if (std::get<const v1::FromPlugin*>(*event)->has_done()) return std::nullopt;

    v1::Answer& answer = *message.mutable_answer();
    if (asks < call.replies_size()) {
      answer = call.replies(asks).answer();
      status = lay_out(*answer.mutable_segments(), call.replies(asks).extents());
    } else {
      answer.Clear();
      answer.set_id(call.run().id());
      answer.set_reason("the capsule has no more answers");
    }
  }
  return status;
}

absl::StatusOr<Plugin::Event> CapsuleReplay::next_event() {
  while (true) {
    // A guest that has just ended has news, although its tool may have asked to stop since.
    const bool was_stopping = host_.is_stopping;
    if (was_stopping) host_.server.drain();
    Plugin::Event event = plugin_->poll(steady_clock::now());
    if (!std::holds_alternative<std::monostate>(event)) return event;
    if (was_stopping) return absl::CancelledError("stopped before the run had ended");
    host_.server.poll(plugin_->next_deadline());
  }
}

}  // namespace holm::kernel
