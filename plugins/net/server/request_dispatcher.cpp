#include "request_dispatcher.hpp"

#include <algorithm>

#include "protocol/client_command.hpp"
#include "protocol/codec.hpp"

void RequestDispatcher::dispatch(const Guest& guest, const wire::ClientCommand& command) const {
  if (!is_valid_command(command, types)) return;
  const ReplicatedType& each = types[command.type()];
  if (each.route == Route::kSignal) return send_signal(guest, *each.type, command.value());
  holm::Values request(*each.type);
  decode(command.value(), request[0],
         [&](holm::Entity named) { return ctx.alive(named) ? named : holm::Entity(); });
  request[0][*each.owner].set_entity(guest.character);
  requests.send(std::ranges::count(types.begin(), types.begin() + command.type(), Route::kRequest,
                                   &ReplicatedType::route),
                request);
}

void RequestDispatcher::send_signal(const Guest& guest, const holm::Type& type,
                                    const std::string& bytes) const {
  deps::input::Signal signal;
  decode(bytes, holm::Value(*type.shape, reinterpret_cast<std::byte*>(&signal), true));
  signal.player = guest.number;
  const auto* input = inputs.get(guest.character);
  // An unknown action would put the client's text in the server's log.
  if (signal.kind != deps::input::SignalKind::action ||
      (input != nullptr && input->actions.find(signal.action.view()) != nullptr))
    signals.send(signal);
}
