#pragma once

#include <string>
#include <vector>

#include "tests/tools/game_folder.hpp"

namespace holm::tools {

using Lines = std::vector<std::string>;

/// Fills `game` with a copy of one that the target `plugins_test_games` has built.
void copy_built_game(const GameFolder& game, const std::string& name);

/// The lines of the standard output that begin with `start`, without it.
Lines lines_after(const std::string& start, const Result& result);

/// A game of 50 ticks a second, with the packages player, input and witness.
class WitnessGame : public GameFolder {
 public:
  /// `settings` ends game.toml.
  explicit WitnessGame(const std::string& settings = {}, const std::string& scene = "{}");

  /// Plays `script`, whether or not that goes well.
  Result attempt(const std::string& script, int ticks = 1, const Lines& flags = {});
  /// These expect the game to end well. The second plays the witness's own frames.
  void play(const std::string& script, int ticks, const Lines& flags = {});
  void play_frames();

  /// What the witness printed about a topic in the last play, as "TICK: ...".
  [[nodiscard]] Lines saw(const std::string& topic) const;
  [[nodiscard]] const Result& result() const { return result_; }
  /// The values of one component when the last play ended, in order of entity.
  [[nodiscard]] std::vector<Json::Value> all(const std::string& component) const;

 private:
  Result result_;
};

/// The values of one component in a dump, in order of entity.
std::vector<Json::Value> values_of(const std::string& component, const Json::Value& dump);

}  // namespace holm::tools
