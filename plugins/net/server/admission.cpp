#include "admission.hpp"

#include <algorithm>
#include <deps/input.hpp>
#include <deps/player.hpp>
#include <holm/holm.hpp>

#include "claims.hpp"
#include "protocol/codec.hpp"
#include "connection.hpp"
#include "types.hpp"

namespace {

using deps::input::Signal;
using deps::input::SignalKind;
using deps::player::Join;
using deps::player::JoinRefused;
using deps::player::Leave;
using deps::player::Member;
using deps::player::Roster;

constexpr std::size_t kMostGuests = 1000;

/// One tick's dealings with the roster, which answers later in the same tick.
struct Door {
  holm::Context& ctx;
  const NetLobby& lobby;
  const NetCredentials& credentials;
  holm::Query<const NetClaim> claims;
  const Roster& roster;
  std::span<const JoinRefused> refusals;
  holm::Writer<Join> joins;
  holm::Writer<Leave> leaves;
  holm::Writer<Signal> signals;
  double grace_ticks;
  std::vector<Guest> guests;

  void keep() {
    for (const Visitor& visitor : lobby.visitors) {
      if (std::ranges::count(guests, visitor.name, &Guest::name) == 0)
        guests.push_back({.name = visitor.name});
    }
    for (Guest& guest : guests) {
      follow_lobby(guest);
      follow_roster(guest);
      check_claim(guest);
    }
    for (Guest& guest : guests) guest.visit != 0 ? seat(guest) : miss(guest);
    std::erase_if(guests, [&](const Guest& guest) {
      return guest.visit == 0 && guest.number == 0 && !ctx.alive(guest.character);
    });
  }

  [[nodiscard]] const Member* member(std::uint32_t number) const {
    const auto found = std::ranges::find(roster.players, number, &Member::number);
    return found != roster.players.end() ? &*found : nullptr;
  }

  void follow_lobby(Guest& guest) const {
    const std::uint64_t visit = lobby.visitors[guest.name.view()].visit;
    if (std::exchange(guest.visit, visit) == visit) return;
    guest.refusal = {};
    guest.absent_ticks = 0;
    if (guest.number != 0) signals.send({.player = guest.number, .kind = SignalKind::release_all});
  }

  void follow_roster(Guest& guest) const {
    if (guest.number == 0) return;
    const Member* player = member(guest.number);
    const bool was_joining = std::exchange(guest.joining, false);
    if (was_joining && player != nullptr && player->name == guest.name)
      guest.character = player->entity;
    if (player != nullptr && player->entity == guest.character) return;
    guest.number = 0;
    if (!was_joining) guest.refusal = "the game has removed the player";
    // If somebody else has taken the number, the guest asks for another.
    for (const JoinRefused& refused : refusals) {
      if (refused.name == guest.name && player == nullptr) guest.refusal = refused.reason;
    }
  }

  // The gate has checked too, but perhaps against an earlier world.
  void check_claim(Guest& guest) const {
    const NetClaim* claim = claims.get(guest.character);
    if (guest.visit == 0 || claim == nullptr || !guest.refusal.empty()) return;
    if (claim->owner != owner_of_visit(credentials, guest.visit))
      guest.refusal = refusal_of_claimed(guest.name);
  }

  void seat(Guest& guest) {
    if (guest.number != 0 || !guest.refusal.empty()) return;
    if (!ctx.alive(guest.character)) guest.character = {};
    if (!guest.character && guests.size() > kMostGuests) {
      guest.refusal = "the world has as many characters as it can keep";
      return;
    }
    std::uint32_t number = 1;
    while (member(number) != nullptr || std::ranges::count(guests, number, &Guest::number) > 0)
      ++number;
    guest.number = number;
    guest.joining = true;
    joins.send({number, guest.name, guest.character});
  }

  void miss(Guest& guest) const {
    if (guest.number == 0 || ++guest.absent_ticks <= grace_ticks) return;
    leaves.send({std::exchange(guest.number, 0), true});
  }
};

/// Turns deeds into events, as from the player who sent them, whatever they claim.
struct Hands {
  const Replicateds& types;
  holm::Context& ctx;
  holm::Query<const deps::input::Input> inputs;
  holm::Writer<Signal> signals;
  holm::UntypedEvents requests;

  void perform(const Guest& guest, const wire::Deed& deed) const {
    if (!is_lawful(deed, types)) return;
    const Replicated& each = types[deed.type()];
    if (each.route == Route::kSignal) return signal(guest, *each.type, deed.value());
    holm::Values request(*each.type);
    decode(deed.value(), request[0],
           [&](holm::Entity named) { return ctx.alive(named) ? named : holm::Entity(); });
    request[0][*each.owner].set_entity(guest.character);
    requests.send(std::ranges::count(types.begin(), types.begin() + deed.type(), Route::kRequest,
                                     &Replicated::route),
                  request);
  }

  void signal(const Guest& guest, const holm::Type& type, const std::string& bytes) const {
    Signal signal;
    decode(bytes, holm::Value(*type.shape, reinterpret_cast<std::byte*>(&signal), true));
    signal.player = guest.number;
    const auto* input = inputs.get(guest.character);
    // An unknown action would put the client's text in the server's log.
    if (signal.kind != SignalKind::action ||
        (input != nullptr && input->actions.find(signal.action.view()) != nullptr))
      signals.send(signal);
  }
};

}  // namespace

void declare_admission(holm::Plugin& plugin, const Replicateds& types) {
  holm::SystemOptions options{.stage = "input", .before = {"player.roster"}};
  for (const Replicated& each : types) {
    if (each.route == Route::kRequest) options.sends.push_back(each.name());
  }
  const double grace_ticks =
      plugin.options<Options>().grace * static_cast<double>(plugin.tick_rate());

  plugin.system(
      "admit", options,
      [=](holm::Context& ctx, holm::Resource<const NetLobby> lobby, holm::Resource<NetGuests> known,
          holm::Resource<const NetCredentials> credentials, holm::Query<const NetClaim> claims,
          holm::Resource<const Roster> roster, holm::Reader<JoinRefused> refusals,
          holm::Reader<NetDeeds> posted, holm::Writer<Join> joins, holm::Writer<Leave> leaves,
          holm::Writer<Signal> signals, holm::Query<const deps::input::Input> inputs,
          holm::UntypedEvents requests) {
        Door door{ctx,
                  *lobby,
                  *credentials,
                  claims,
                  *roster,
                  refusals,
                  joins,
                  leaves,
                  signals,
                  grace_ticks,
                  known->guests.to_vector()};
        door.keep();
        if (!std::ranges::equal(door.guests, known->guests)) known->guests = door.guests;

        const Hands hands{types, ctx, inputs, signals, requests};
        for (const NetDeeds& each : posted) {
          const auto guest = std::ranges::find(door.guests, each.visit, &Guest::visit);
          wire::Deeds deeds;
          if (guest == door.guests.end() || !guest->is_playing() || !guest->refusal.empty() ||
              !parse(each.deeds, deeds))
            continue;
          for (const wire::Deed& deed : deeds.deeds()) hands.perform(*guest, deed);
        }
      });
}
