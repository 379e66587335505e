#include "roster_update.hpp"

#include <algorithm>
#include <vector>

static std::string default_name(std::uint32_t number) { return "Player " + std::to_string(number); }

RosterUpdate::RosterUpdate(const Options& options, const World& world)
    : options_(options), world_(world) {
  for (const Member& member : world_.roster->players) {
    const Player* player = world_.players.get(member.entity);
    if (player != nullptr && player->number == member.number) {
      members_[member.number] = {member.number, player->name, member.entity};
    } else {
      world_.left.send({member.number, member.name, member.entity});
    }
  }
  if (members_.size() != world_.players.count()) adopt_new_players();
}

// Those who ask for a free number go first, so that nobody who takes any number takes theirs.
void RosterUpdate::adopt_new_players() {
  std::map<holm::Entity, Player*> new_players;
  world_.players.each([&](holm::Entity entity, Player& player) {
    if (!plays(entity)) new_players[entity] = &player;
  });
  for (const bool any_number : {false, true}) {
    for (const auto& [entity, player] : new_players) {
      if (plays(entity)) continue;
      if (any_number) player->number = lowest_free();
      if (player->number == 0 || has(player->number)) continue;
      if (player->name.empty()) player->name = default_name(player->number);
      add_member({player->number, player->name, entity});
    }
  }
}

std::string RosterUpdate::refusal_reason(const Join& request) const {
  if (has(request.number)) return "player " + std::to_string(request.number) + " is already here";
  if (members_.size() >= options_.max_players) {
    return "the game is full; max_players is " + std::to_string(options_.max_players);
  }
  if (!request.entity) return "";
  if (!world_.ctx.alive(request.entity) || despawning_.contains(request.entity)) {
    return "the character is gone";
  }
  return plays(request.entity) ? "another player has the character" : "";
}

void RosterUpdate::join(const Join& request) {
  Player player{request.number == 0 ? lowest_free() : request.number, request.name};
  if (player.name.empty()) player.name = default_name(player.number);
  if (request.entity) world_.commands.add(request.entity, player);
  add_member({player.number, player.name,
              request.entity ? request.entity : world_.commands.spawn(player)});
}

void RosterUpdate::rejoin() {
  for (const Member& member : world_.roster->players) {
    if (!world_.ctx.alive(member.entity) && !has(member.number)) join({member.number, member.name});
  }
}

void RosterUpdate::leave(const Leave& request) {
  const auto found = members_.find(request.number);
  if (found == members_.end()) return;
  const Member& member = found->second;
  world_.commands.remove<Player>(member.entity);
  world_.left.send({member.number, member.name, member.entity, !request.keep});
  if (!request.keep) despawning_.insert(member.entity);
  members_.erase(found);
}

void RosterUpdate::finish() const {
  std::vector<Member> players;
  players.reserve(members_.size());
  for (const auto& [number, member] : members_) players.push_back(member);
  if (!std::ranges::equal(players, world_.roster->players)) world_.roster->players = players;
}

void RosterUpdate::add_member(Member member) {
  if (!world_.healthy.contains(member.entity)) {
    world_.commands.add(member.entity, Health{options_.health, options_.health});
  }
  world_.joined.send({member.number, member.name, member.entity});
  members_[member.number] = member;
}

std::uint32_t RosterUpdate::lowest_free() const {
  std::uint32_t number = 1;
  while (has(number)) ++number;
  return number;
}

bool RosterUpdate::plays(holm::Entity entity) const {
  return std::ranges::any_of(members_,
                             [&](const auto& entry) { return entry.second.entity == entity; });
}
