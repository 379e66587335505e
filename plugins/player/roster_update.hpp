#pragma once

#include <holm/holm.hpp>
#include <map>
#include <set>
#include <string>

#include "types.hpp"

/// One run's changes to the roster. Commands apply after the run, so this tracks who is in.
class RosterUpdate {
 public:
  /// The parameters of the run.
  struct World {
    holm::Context& ctx;
    holm::Commands& commands;
    holm::Query<Player> players;
    holm::Query<holm::With<Health>> healthy;
    holm::Resource<Roster> roster;
    holm::Writer<Joined> joined;
    holm::Writer<Left> left;
  };

  /// Begins by noticing the Player components that others have added, changed and removed.
  RosterUpdate(const Options& options, const World& world);

  [[nodiscard]] bool has(std::uint32_t number) const { return members_.contains(number); }

  /// Why the request cannot be granted; empty if it can.
  [[nodiscard]] std::string refusal_reason(const Join& request) const;
  void join(const Join& request);
  /// After a change of scene: each player whose character has gone with the old scene, and whose
  /// number the new one has not taken, gets a new character.
  void rejoin();
  /// Does nothing if there is no such player.
  void leave(const Leave& request);

  /// Writes the Roster.
  void finish() const;

 private:
  void adopt_new_players();
  void add_member(Member member);
  [[nodiscard]] std::uint32_t lowest_free() const;
  [[nodiscard]] bool plays(holm::Entity entity) const;

  const Options& options_;
  World world_;
  std::map<std::uint32_t, Member> members_;
  std::set<holm::Entity> despawning_;
};
