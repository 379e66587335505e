#include <algorithm>
#include <cmath>
#include <cstdio>
#include <holm/holm.hpp>
#include <stdexcept>
#include <vector>

#include "roster_update.hpp"

static void check(const Options& options) {
  if (options.local_players > options.max_players) {
    throw std::invalid_argument("local_players is more than max_players, which is " +
                                std::to_string(options.max_players) +
                                "; change one of them under [player]");
  }
  if (!std::isfinite(options.health) || options.health <= 0) {
    throw std::invalid_argument("health must be a number above 0; change it under [player]");
  }
}

// Events of two types come in no order. Leaving first lets a player reconnect within a tick, and
// leaving last, for one who is not here yet, lets a player drop in and out within one.
static void apply_requests(RosterUpdate& update, std::span<const Join> joins,
                           std::span<const Leave> leaves, holm::Writer<JoinRefused> refused) {
  std::vector<Leave> later;
  for (const Leave& request : leaves) {
    if (!update.has(request.number)) later.push_back(request);
    update.leave(request);
  }
  for (const Join& request : joins) {
    if (const std::string reason = update.refusal_reason(request); reason.empty()) {
      update.join(request);
    } else {
      std::printf("a player cannot join: %s\n", reason.c_str());
      refused.send({request.number, request.name, reason});
    }
  }
  for (const Leave& request : later) update.leave(request);
}

HOLM_PLUGIN(plugin) {
  const auto options = plugin.options<Options>();
  check(options);

  plugin.start({.attributes = {{"local_players"}}},
               [options](holm::Context& ctx, holm::Commands& commands, holm::Query<Player> players,
                         holm::Query<holm::With<Health>> healthy, holm::Resource<Roster> roster,
                         holm::Writer<Joined> joined, holm::Writer<Left> left) {
                 RosterUpdate update(options,
                                     {ctx, commands, players, healthy, roster, joined, left});
                 for (std::uint32_t number = 1; number <= options.local_players; ++number) {
                   if (!update.has(number)) update.join({.number = number});
                 }
                 update.finish();
               });

  plugin.system(
      "roster", {.stage = "input"},
      [options](holm::Context& ctx, holm::Commands& commands, holm::Query<Player> players,
                holm::Query<holm::With<Health>> healthy, holm::Resource<Roster> roster,
                holm::Writer<Joined> joined, holm::Writer<Left> left, holm::Reader<Join> joins,
                holm::Reader<Leave> leaves, holm::Writer<JoinRefused> refused,
                holm::Reader<holm::SceneOutcome> scenes) {
        RosterUpdate update(options, {ctx, commands, players, healthy, roster, joined, left});
        if (std::ranges::any_of(scenes, &holm::SceneOutcome::changed)) update.rejoin();
        apply_requests(update, joins, leaves, refused);
        update.finish();
      });

  // Until then, a system that receives Left can still read the character.
  plugin.on<Left>("despawn", {.stage = "cleanup"}, [](const Left& left, holm::Commands& commands) {
    if (left.despawning) commands.despawn(left.entity);
  });
}
