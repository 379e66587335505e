// Takes a client's signals and requests to the server.
#pragma once

#include <deps/input.hpp>
#include <deque>
#include <holm/holm.hpp>
#include <span>
#include <string>

#include "server_link.hpp"
#include "protocol/replicated_type.hpp"
#include "types.hpp"

class Courier {
 public:
  Courier(const Replicateds& types, Link& link);

  void add_signals(std::span<const deps::input::Signal> signals);
  /// `events` receives each type of request, in order.
  void add_requests(holm::UntypedEvents events, holm::Query<const NetId> ids);
  /// A client's pause stops no tick of the server's, so its player lets go of everything.
  /// `held` is sent again whenever the server may have forgotten it.
  void dispatch(bool is_paused, const deps::input::PlayerInput& held);

 private:
  [[nodiscard]] wire::Deed deed_of(deps::input::Signal signal) const;
  void add(wire::Deed deed);
  void add_held(const deps::input::PlayerInput& held);

  const Replicateds& types_;
  Link& link_;
  std::size_t signal_type_;
  std::deque<wire::Deed> waiting_;
  std::uint64_t hearings_ = 0;
  bool was_paused_ = false;
};
