// Saves a running game, and tells it how each save ended.
#pragma once

#include <string>

#include "kernel/game/posts.hpp"
#include "kernel/game/save_writer.hpp"
#include "kernel/game/scene_changer.hpp"

namespace holm::kernel {

class GameSaver {
 public:
  GameSaver(GameInstance& game, PostReader& posts, const SceneChanger& scenes)
      : game_(game),
        posts_(posts),
        scenes_(scenes),
        writer_([&game] { game.host.server.wake(); }) {}

  /// Holds the game up only to copy the world, and to wait for any save that is still being
  /// written. `reply` is called from another thread.
  void save(const std::string& path, const Reply<v1::TimeReply>& reply,
            const std::string& label = "", bool is_last = false);
  /// Posts a holm.SaveList, which has any save that is being written.
  void list(const std::string& folder);
  /// Posts the outcome of the last save, if that is there. If `waits`, it will be.
  void announce(bool waits);
  /// Returns once no save is being written.
  void wait() { writer_.wait(); }

  /// A recording has the outcomes of its own time, so none is posted while one plays.
  bool is_replaying = false;

 private:
  GameInstance& game_;
  PostReader& posts_;
  const SceneChanger& scenes_;
  SaveWriter writer_;
};

}  // namespace holm::kernel
