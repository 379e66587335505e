#pragma once

#include <deque>

#include "tools/game/game_file.hpp"
#include "tools/packages/offers.hpp"

namespace holm::tools {

/// What the `plugins` of game.toml ask for.
class GameWants {
 public:
  GameWants(const GameFile& game, const fs::path& shipped, Offers& offers, Mistakes& mistakes);
  GameWants(const GameWants&) = delete;
  GameWants& operator=(const GameWants&) = delete;
  ~GameWants() = default;

  /// `core`, and then as listed, with the matches of a pattern in order of name.
  std::vector<Want> wants;
  /// False after a mistake that may hide packages.
  bool has_every_entry = true;

 private:
  void add_matches(const Word& entry);
  void add_named(const PluginEntry& entry);
  void add(const Offer& offer, const Place& place);

  const GameFile& game_;
  Offers& offers_;
  Mistakes& mistakes_;
  std::deque<Requirement> requirements_;  ///< The wants point into it.
};

}  // namespace holm::tools
