// Takes a client's signals and requests to the server.
#pragma once

#include <deps/input.hpp>
#include <deque>
#include <holm/holm.hpp>
#include <map>
#include <span>
#include <string>

#include "link.hpp"
#include "replicated.hpp"
#include "types.hpp"

class Courier {
 public:
  Courier(const Replicateds& types, Link& link);

  void add_signals(std::span<const deps::input::Signal> signals);
  /// `events` receives each type of request, in order.
  void add_requests(holm::UntypedEvents events, holm::Query<const NetId> ids);
  /// A client's pause stops no tick of the server's, so its player lets go of everything.
  void dispatch(bool is_paused);

 private:
  [[nodiscard]] wire::Deed deed_of(deps::input::Signal signal) const;
  void add(wire::Deed deed);

  const Replicateds& types_;
  Link& link_;
  std::size_t signal_type_;
  std::deque<wire::Deed> waiting_;
  /// The last signal of each control and action that is not at rest. The server forgets these
  /// whenever it does not hear the client.
  std::map<std::pair<deps::input::Control, std::string>, wire::Deed> held_;
  std::uint64_t hearings_ = 0;
  bool was_paused_ = false;
};
