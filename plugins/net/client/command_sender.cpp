#include "command_sender.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "protocol/codec.hpp"

namespace {

using deps::input::Control;
using deps::input::Signal;
using deps::input::SignalKind;

// Beyond it the oldest are dropped, which keeps a burst within what the server allows.
constexpr std::size_t kMaxWaiting = 2000;

bool is_motion(Control control) {
  return control == Control::mouse_dx || control == Control::mouse_dy ||
         control == Control::mouse_scroll_x || control == Control::mouse_scroll_y;
}

}  // namespace

CommandSender::CommandSender(const ReplicatedTypes& types, ServerLink& link)
    : types_(types),
      link_(link),
      signal_type_(std::ranges::find(types, Route::kSignal, &ReplicatedType::route) -
                   types.begin()) {}

void CommandSender::add_signals(std::span<const Signal> signals) {
  for (const Signal& signal : signals) {
    if (signal.player <= 1) add(command_of(signal));
  }
}

void CommandSender::add_held(const deps::input::PlayerInput& held) {
  for (const auto& [control, value] : held.controls) {
    if (!is_motion(control)) add(command_of({.control = control, .value = value}));
  }
  for (const deps::input::Action& action : held.actions) {
    if (action.posted != 0)
      add(command_of({.kind = SignalKind::action, .action = action.name, .value = action.posted}));
  }
}

void CommandSender::add_requests(holm::UntypedEvents events, holm::Query<const NetId> ids) {
  const EntityMap remote = [&](holm::Entity entity) {
    const NetId* net = ids.get(entity);
    return holm::Entity(net != nullptr ? net->id : 0);
  };
  for (std::size_t type = 0, request_index = 0; type < types_.size(); ++type) {
    if (types_[type].route != Route::kRequest) continue;
    const holm::Values requests = events.received(request_index++);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      wire::ClientCommand command;
      command.set_type(type);
      command.set_value(encode(requests[i], remote));
      add(std::move(command));
    }
  }
}

void CommandSender::flush(bool is_paused, const deps::input::PlayerInput& held) {
  const ServerLink::State link = link_.state();
  // What comes before the first snapshot is kept, so that a script may begin at once.
  if (!link.accepts_commands && resumptions_ != 0) waiting_.clear();
  if (!link.accepts_commands) return;
  const bool has_resumed = std::exchange(resumptions_, link.resumptions) != link.resumptions;
  if (std::exchange(was_paused_, is_paused) != is_paused || has_resumed) {
    // What waits comes last, since `held` may also list a control that it taps.
    auto later = std::exchange(waiting_, {});
    add(command_of({.kind = SignalKind::release_all}));
    if (!is_paused) add_held(held);
    std::ranges::move(later, std::back_inserter(waiting_));
  }

  while (!waiting_.empty()) {
    wire::ClientCommands commands;
    for (std::size_t bytes = 0; !waiting_.empty() && bytes < kMaxCommandBytes / 4;
         waiting_.pop_front()) {
      bytes += waiting_.front().ByteSizeLong() + 4;
      *commands.add_commands() = std::move(waiting_.front());
    }
    link_.send(std::move(commands));
  }
}

wire::ClientCommand CommandSender::command_of(Signal signal) const {
  if (!std::isfinite(signal.value)) signal.value = 0;
  wire::ClientCommand command;
  command.set_type(signal_type_);
  command.set_value(encode(holm::Value(*types_[signal_type_].type->shape,
                                       reinterpret_cast<std::byte*>(&signal), false)));
  return command;
}

void CommandSender::add(wire::ClientCommand command) {
  if (command.value().size() > kMaxCommandBytes / 2) {
    std::printf("a %s of over 32 KiB is not sent\n", types_[command.type()].name().c_str());
    return;
  }
  waiting_.push_back(std::move(command));
  if (waiting_.size() > kMaxWaiting) waiting_.pop_front();
}
