#include "holm/world/untyped_events.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "holm/v1/plugin.pb.h"
#include "process/catalogue.hpp"
#include "process/run.hpp"

namespace holm {

Values UntypedEvents::received(std::size_t nth) const {
  const detail::System& system = run_->system();
  const std::size_t index = system.untyped_receives.at(nth);
  const detail::Argument view = run_->bind_view(run_->request().receives(static_cast<int>(index)));
  Values events(run_->catalogue().types()[system.receives[index]], view.count);
  std::copy_n(static_cast<const std::byte*>(view.data), events.bytes_.size(), events.bytes_.data());
  return events;
}

std::span<const Entity> UntypedEvents::removed(std::size_t nth) const {
  const auto index = static_cast<int>(run_->system().untyped_removals.at(nth));
  return run_->bind_view(run_->request().removals(index)).as_span<const Entity>();
}

void UntypedEvents::send(std::size_t nth, const Values& events) const {
  detail::require_serial("holm::UntypedEvents");
  detail::System& system = run_->system();
  detail::System::SendQueue& queue = system.sends[system.untyped_sends.at(nth)];
  if (events.type() != &run_->catalogue().types()[queue.type->id])
    throw std::logic_error("these values are no " + system.options.sends[nth]);
  detail::EventBuffer& buffer = queue.buffer;
  const std::size_t used = buffer.count * queue.type->shape->size;
  if (used + events.bytes().size() > buffer.bytes.size()) buffer.grow(used + events.bytes().size());
  std::ranges::copy(events.bytes(), buffer.bytes.data() + used);
  buffer.count += events.size();
}

}  // namespace holm
