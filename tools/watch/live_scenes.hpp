#pragma once

#include <map>

#include "tools/prepare/ready_game.hpp"

namespace holm::tools {

/// The scenes of a game that is being watched. A running game needs them only to spawn and to
/// reset, so nothing about them holds up a swap: without new ones, it keeps those that it has.
class LiveScenes {
 public:
  /// Compiles them again if their files or the game's types have changed. Returns warnings.
  std::vector<std::string> refresh(const ReadyGame& game);

  /// Puts them in the spec for a run, unless that has them already.
  void add_to(v1::GameSpec& spec, int pid) const;
  void note_accepted(int pid) { accepted_.insert(pid); }

 private:
  std::string key_;
  v1::GameSpec compiled_;  ///< Has nothing else. Has no `scene` if there is nothing to send.
  std::set<int> accepted_;
};

}  // namespace holm::tools
