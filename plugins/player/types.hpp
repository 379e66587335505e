// What the package shows to others. docs/players.md describes it.
#pragma once

#include <cstdint>
#include <holm/holm.hpp>

struct Options {
  std::uint32_t local_players = 1;
  std::uint32_t max_players = 64;
  float health = 100;
  holm::String controller = {};  ///< The package that [player] brings along.
};
HOLM_OPTIONS(Options, local_players, max_players, health, controller);

/// `number` stays the first field: that is where every SDK's per_player looks for it.
struct Player {
  std::uint32_t number = 0;  ///< From 1. The roster replaces 0, and one that is taken.
  holm::String name = {};
};
HOLM_COMPONENT(Player, number, name);
HOLM_ATTRIBUTE(Player, "replicated");

struct Health {
  float current = 100;
  float max = 100;
};
HOLM_COMPONENT(Health, current, max);
HOLM_ATTRIBUTE(Health, "replicated");

struct Member {
  std::uint32_t number = 0;
  holm::String name = {};
  holm::Entity entity = {};

  bool operator==(const Member&) const = default;
};
HOLM_STRUCT(Member, number, name, entity);

/// Those who have had a Joined and no Left, in order of number.
struct Roster {
  holm::List<Member> players = {};
};
HOLM_RESOURCE(Roster, players);
HOLM_ATTRIBUTE(Roster, "replicated");

/// In a game that has joined a server, the player at this machine, whom signals and options call
/// player 1. In any other it is 0.
struct JoinedAs {
  std::uint32_t number = 0;
};
HOLM_RESOURCE(JoinedAs, number);
HOLM_TRANSIENT(JoinedAs);

/// For whom a package is asked to give its private state.
struct Addressee {
  holm::Entity player = {};
};
HOLM_MESSAGE(Addressee, player);

struct Join {
  std::uint32_t number = 0;  ///< 0 takes the lowest that is free.
  holm::String name = {};
  holm::Entity entity = {};  ///< The character to take over; null spawns one.
};
HOLM_EVENT(Join, number, name, entity);

struct Leave {
  std::uint32_t number = 1;
  bool keep = false;  ///< The character stays in the world, without its Player.
};
HOLM_EVENT(Leave, number, keep);

struct Joined {
  std::uint32_t number = 0;
  holm::String name = {};
  holm::Entity entity = {};
};
HOLM_EVENT(Joined, number, name, entity);
HOLM_ATTRIBUTE(Joined, "replicated");

struct JoinRefused {
  std::uint32_t number = 0;
  holm::String name = {};
  holm::String reason = {};
};
HOLM_EVENT(JoinRefused, number, name, reason);

struct Left {
  std::uint32_t number = 0;
  holm::String name = {};
  holm::Entity entity = {};
  bool despawning = false;  ///< The character goes in this tick's cleanup stage.
};
HOLM_EVENT(Left, number, name, entity, despawning);
HOLM_ATTRIBUTE(Left, "replicated");
