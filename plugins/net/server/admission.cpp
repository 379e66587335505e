#include "admission.hpp"

#include <algorithm>
#include <deps/input.hpp>
#include <deps/player.hpp>
#include <holm/holm.hpp>

#include "claims.hpp"
#include "request_dispatcher.hpp"
#include "types.hpp"

namespace {

using deps::input::Signal;
using deps::input::SignalKind;
using deps::player::Join;
using deps::player::JoinRefused;
using deps::player::Leave;
using deps::player::Member;
using deps::player::Roster;

constexpr std::size_t kMaxGuests = 1000;

/// One tick's requests to the roster, which answers later in the same tick.
struct Admission {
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
  bool has_scene_changed;

  void update() {
    for (const Visitor& visitor : lobby.visitors) {
      if (std::ranges::count(guests, visitor.name, &Guest::name) == 0)
        guests.push_back({.name = visitor.name});
    }
    for (Guest& guest : guests) {
      sync_with_lobby(guest);
      sync_with_roster(guest);
      check_claim(guest);
    }
    for (Guest& guest : guests) guest.visit != 0 ? join(guest) : count_absence(guest);
    std::erase_if(guests, [&](const Guest& guest) {
      return guest.visit == 0 && guest.number == 0 && !ctx.alive(guest.character);
    });
  }

  [[nodiscard]] const Member* member(std::uint32_t number) const {
    const auto found = std::ranges::find(roster.players, number, &Member::number);
    return found != roster.players.end() ? &*found : nullptr;
  }

  void sync_with_lobby(Guest& guest) const {
    const std::uint64_t visit = lobby.visitors[guest.name.view()].visit;
    if (std::exchange(guest.visit, visit) == visit) return;
    guest.refusal = {};
    guest.absent_ticks = 0;
    if (guest.number != 0) signals.send({.player = guest.number, .kind = SignalKind::release_all});
  }

  void sync_with_roster(Guest& guest) const {
    if (guest.number == 0) return;
    if (has_scene_changed && !guest.joining && !ctx.alive(guest.character)) {
      guest.joining = true;  // The roster gives the player a new character.
      return;
    }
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

  // The listener has checked too, but perhaps against an earlier world.
  void check_claim(Guest& guest) const {
    const NetClaim* claim = claims.get(guest.character);
    if (guest.visit == 0 || claim == nullptr || !guest.refusal.empty()) return;
    if (claim->owner != owner_of_visit(credentials, guest.visit))
      guest.refusal = claimed_name_error(guest.name);
  }

  void join(Guest& guest) {
    if (guest.number != 0 || !guest.refusal.empty()) return;
    if (!ctx.alive(guest.character)) guest.character = {};
    if (!guest.character && guests.size() > kMaxGuests) {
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

  void count_absence(Guest& guest) const {
    if (guest.number == 0 || ++guest.absent_ticks <= grace_ticks) return;
    leaves.send({std::exchange(guest.number, 0), true});
  }
};

}  // namespace

void declare_admission(holm::Plugin& plugin, const ReplicatedTypes& types) {
  holm::SystemOptions options{.stage = "input", .before = {"player.roster"}};
  for (const ReplicatedType& each : types) {
    if (each.route == Route::kRequest) options.sends.push_back(each.name());
  }
  const double grace_ticks =
      plugin.options<Options>().grace * static_cast<double>(plugin.tick_rate());

  plugin.system(
      "admit", options,
      [=](holm::Context& ctx, holm::Resource<const NetLobby> lobby,
          holm::Resource<NetGuests> guest_list, holm::Resource<const NetCredentials> credentials,
          holm::Query<const NetClaim> claims, holm::Resource<const Roster> roster,
          holm::Reader<JoinRefused> refusals, holm::Reader<NetDeeds> posted,
          holm::Writer<Join> joins, holm::Writer<Leave> leaves, holm::Writer<Signal> signals,
          holm::Query<const deps::input::Input> inputs, holm::UntypedEvents requests,
          holm::Reader<holm::SceneOutcome> scenes) {
        Admission admission{ctx,
                            *lobby,
                            *credentials,
                            claims,
                            *roster,
                            refusals,
                            joins,
                            leaves,
                            signals,
                            grace_ticks,
                            guest_list->guests.to_vector(),
                            std::ranges::any_of(scenes, &holm::SceneOutcome::changed)};
        admission.update();
        if (!std::ranges::equal(admission.guests, guest_list->guests))
          guest_list->guests = admission.guests;

        const RequestDispatcher dispatcher{types, ctx, inputs, signals, requests};
        for (const NetDeeds& each : posted) {
          const auto guest = std::ranges::find(admission.guests, each.visit, &Guest::visit);
          wire::ClientCommands commands;
          if (guest == admission.guests.end() || !guest->is_playing() || !guest->refusal.empty() ||
              !parse(each.deeds, commands))
            continue;
          for (const wire::ClientCommand& command : commands.commands())
            dispatcher.dispatch(*guest, command);
        }
      });
}
