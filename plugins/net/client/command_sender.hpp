// Sends a client's signals and requests to the server.
#pragma once

#include <deps/input.hpp>
#include <deque>
#include <holm/holm.hpp>
#include <span>
#include <string>

#include "protocol/replicated_type.hpp"
#include "server_link.hpp"
#include "types.hpp"

class CommandSender {
 public:
  CommandSender(const ReplicatedTypes& types, ServerLink& link);

  void add_signals(std::span<const deps::input::Signal> signals);
  /// `events` receives each type of request, in order.
  void add_requests(holm::UntypedEvents events, holm::Query<const NetId> ids);
  /// A client's pause stops no tick of the server's, so its player releases every control.
  /// `held` is sent again whenever the server may have forgotten it.
  void flush(bool is_paused, const deps::input::PlayerInput& held);

 private:
  [[nodiscard]] wire::ClientCommand command_of(deps::input::Signal signal) const;
  void add(wire::ClientCommand command);
  void add_held(const deps::input::PlayerInput& held);

  const ReplicatedTypes& types_;
  ServerLink& link_;
  std::size_t signal_type_;
  std::deque<wire::ClientCommand> waiting_;
  std::uint64_t resumptions_ = 0;
  bool was_paused_ = false;
};
