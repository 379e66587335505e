#pragma once

#include <deps/input.hpp>
#include <holm/holm.hpp>
#include <string>

#include "protocol/replicated_type.hpp"
#include "protocol/wire.hpp"
#include "types.hpp"

/// Turns commands into events, as from the player who sent them, whatever they claim.
struct RequestDispatcher {
  const ReplicatedTypes& types;
  holm::Context& ctx;
  holm::Query<const deps::input::Input> inputs;
  holm::Writer<deps::input::Signal> signals;
  holm::UntypedEvents requests;

  void dispatch(const Guest& guest, const wire::ClientCommand& command) const;

 private:
  void send_signal(const Guest& guest, const holm::Type& type, const std::string& bytes) const;
};
