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
constexpr std::size_t kMostWaiting = 2000;

bool is_motion(Control control) {
  return control == Control::mouse_dx || control == Control::mouse_dy ||
         control == Control::mouse_scroll_x || control == Control::mouse_scroll_y;
}

}  // namespace

Courier::Courier(const Replicateds& types, Link& link)
    : types_(types),
      link_(link),
      signal_type_(std::ranges::find(types, Route::kSignal, &Replicated::route) - types.begin()) {}

void Courier::add_signals(std::span<const Signal> signals) {
  for (const Signal& signal : signals) {
    if (signal.player <= 1) add(deed_of(signal));
  }
}

void Courier::add_held(const deps::input::PlayerInput& held) {
  for (const auto& [control, value] : held.controls) {
    if (!is_motion(control)) add(deed_of({.control = control, .value = value}));
  }
  for (const deps::input::Action& action : held.actions) {
    if (action.posted != 0)
      add(deed_of({.kind = SignalKind::action, .action = action.name, .value = action.posted}));
  }
}

void Courier::add_requests(holm::UntypedEvents events, holm::Query<const NetId> ids) {
  const EntityMap remote = [&](holm::Entity entity) {
    const NetId* net = ids.get(entity);
    return holm::Entity(net != nullptr ? net->id : 0);
  };
  for (std::size_t type = 0, place = 0; type < types_.size(); ++type) {
    if (types_[type].route != Route::kRequest) continue;
    const holm::Values requests = events.received(place++);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      wire::Deed deed;
      deed.set_type(type);
      deed.set_value(encode(requests[i], remote));
      add(std::move(deed));
    }
  }
}

void Courier::dispatch(bool is_paused, const deps::input::PlayerInput& held) {
  const Link::State link = link_.state();
  // What comes before the first seat is kept, so that a script may begin at once.
  if (!link.is_heard && hearings_ != 0) waiting_.clear();
  if (!link.is_heard) return;
  const bool is_heard_anew = std::exchange(hearings_, link.hearings) != link.hearings;
  if (std::exchange(was_paused_, is_paused) != is_paused || is_heard_anew) {
    // What waits comes last, since `held` may also list a control that it taps.
    auto later = std::exchange(waiting_, {});
    add(deed_of({.kind = SignalKind::release_all}));
    if (!is_paused) add_held(held);
    std::ranges::move(later, std::back_inserter(waiting_));
  }

  while (!waiting_.empty()) {
    wire::Deeds deeds;
    for (std::size_t bytes = 0; !waiting_.empty() && bytes < kLargestDeeds / 4;
         waiting_.pop_front()) {
      bytes += waiting_.front().ByteSizeLong() + 4;
      *deeds.add_deeds() = std::move(waiting_.front());
    }
    link_.send(std::move(deeds));
  }
}

wire::Deed Courier::deed_of(Signal signal) const {
  if (!std::isfinite(signal.value)) signal.value = 0;
  wire::Deed deed;
  deed.set_type(signal_type_);
  deed.set_value(encode(holm::Value(*types_[signal_type_].type->shape,
                                    reinterpret_cast<std::byte*>(&signal), false)));
  return deed;
}

void Courier::add(wire::Deed deed) {
  if (deed.value().size() > kLargestDeeds / 2) {
    std::printf("a %s of over 32 KiB is not sent\n", types_[deed.type()].name().c_str());
    return;
  }
  waiting_.push_back(std::move(deed));
  if (waiting_.size() > kMostWaiting) waiting_.pop_front();
}
