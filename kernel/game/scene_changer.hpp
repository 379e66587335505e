// Takes a running game to another of its scenes; see Post.ChangeScene.
#pragma once

#include <optional>

#include "kernel/game/posts.hpp"

namespace holm::kernel {

class SceneChanger {
 public:
  SceneChanger(GameInstance& game, PostReader& posts) : game_(game), posts_(posts) {}

  /// For a run. The first request stands, since a system may go on asking in every tick.
  void request(const v1::Post::ChangeScene& change);
  /// What the post comes to.
  absl::Status apply(const v1::Post::ChangeScene& change);
  /// After each frame: posts the change that waits, once it is due. A recording has that post.
  void advance(const v1::PlayedFrame& frame, bool is_replaying);

  /// With what is left of its delay.
  std::optional<v1::Post::ChangeScene> waiting;

 private:
  [[nodiscard]] absl::StatusOr<const ecs::Scene*> find(const std::string& name) const;
  void despawn_all_but(const std::string& keep);
  void queue(const v1::Post::ChangeScene& change);

  GameInstance& game_;
  PostReader& posts_;
};

}  // namespace holm::kernel
