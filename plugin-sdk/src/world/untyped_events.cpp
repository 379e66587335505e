#include <algorithm>
#include <stdexcept>
#include <string>

#include "process/catalogue.hpp"
#include "holm/world/untyped_events.hpp"
#include "holm/v1/plugin.pb.h"
#include "process/run.hpp"

namespace holm {

Values UntypedEvents::received(std::size_t nth) const {
  const detail::System& system = run_->system();
  const std::size_t place = system.untyped_receives.at(nth);
  const detail::Argument view = run_->bind_view(run_->request().receives(static_cast<int>(place)));
  Values events(run_->catalogue().types()[system.receives[place]], view.count);
  std::copy_n(static_cast<const std::byte*>(view.data), events.bytes_.size(), events.bytes_.data());
  return events;
}

std::span<const Entity> UntypedEvents::removed(std::size_t nth) const {
  const auto place = static_cast<int>(run_->system().untyped_removals.at(nth));
  return run_->bind_view(run_->request().removals(place)).as_span<const Entity>();
}

void UntypedEvents::send(std::size_t nth, const Values& events) const {
  detail::require_serial("holm::UntypedEvents");
  detail::System& system = run_->system();
  detail::System::Sending& sending = system.sends[system.untyped_sends.at(nth)];
  if (events.type() != &run_->catalogue().types()[sending.type->id])
    throw std::logic_error("these values are no " + system.options.sends[nth]);
  detail::EventBuffer& buffer = sending.buffer;
  const std::size_t used = buffer.count * sending.type->shape->size;
  if (used + events.bytes().size() > buffer.bytes.size()) buffer.grow(used + events.bytes().size());
  std::ranges::copy(events.bytes(), buffer.bytes.data() + used);
  buffer.count += events.size();
}

}  // namespace holm
