#include "roster_update.hpp"

#include <algorithm>
#include <vector>

static std::string default_name(std::uint32_t number) { return "Player " + std::to_string(number); }

RollCall::RollCall(const Options& options, const World& world) : options_(options), world_(world) {
  for (const Member& member : world_.roster->players) {
    const Player* player = world_.players.get(member.entity);
    if (player != nullptr && player->number == member.number) {
      members_[member.number] = {member.number, player->name, member.entity};
    } else {
      world_.left.send({member.number, member.name, member.entity});
    }
  }
  if (members_.size() != world_.players.count()) adopt_newcomers();
}

// Those who ask for a free number go first, so that nobody who takes any number takes theirs.
void RollCall::adopt_newcomers() {
  std::map<holm::Entity, Player*> newcomers;
  world_.players.each([&](holm::Entity entity, Player& player) {
    if (!plays(entity)) newcomers[entity] = &player;
  });
  for (const bool any_number : {false, true}) {
    for (const auto& [entity, player] : newcomers) {
      if (plays(entity)) continue;
      if (any_number) player->number = lowest_free();
      if (player->number == 0 || has(player->number)) continue;
      if (player->name.empty()) player->name = default_name(player->number);
      enrol({player->number, player->name, entity});
    }
  }
}

std::string RollCall::objection(const Join& request) const {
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

void RollCall::join(const Join& request) {
  Player player{request.number == 0 ? lowest_free() : request.number, request.name};
  if (player.name.empty()) player.name = default_name(player.number);
  if (request.entity) world_.commands.add(request.entity, player);
  enrol({player.number, player.name,
         request.entity ? request.entity : world_.commands.spawn(player)});
}

void RollCall::leave(const Leave& request) {
  const auto found = members_.find(request.number);
  if (found == members_.end()) return;
  const Member& member = found->second;
  world_.commands.remove<Player>(member.entity);
  world_.left.send({member.number, member.name, member.entity, !request.keep});
  if (!request.keep) despawning_.insert(member.entity);
  members_.erase(found);
}

void RollCall::finish() const {
  std::vector<Member> players;
  players.reserve(members_.size());
  for (const auto& [number, member] : members_) players.push_back(member);
  if (!std::ranges::equal(players, world_.roster->players)) world_.roster->players = players;
}

void RollCall::enrol(Member member) {
  if (!world_.healthy.contains(member.entity)) {
    world_.commands.add(member.entity, Health{options_.health, options_.health});
  }
  world_.joined.send({member.number, member.name, member.entity});
  members_[member.number] = member;
}

std::uint32_t RollCall::lowest_free() const {
  std::uint32_t number = 1;
  while (has(number)) ++number;
  return number;
}

bool RollCall::plays(holm::Entity entity) const {
  return std::ranges::any_of(members_,
                             [&](const auto& entry) { return entry.second.entity == entity; });
}
