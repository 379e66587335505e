// Data from outside, on its way into the world. proto/holm/v1/frame.proto describes the posts.
#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "kernel/execute/game_instance.hpp"

namespace holm::kernel {

/// Applies a post, which must still be there. It holds handles, so it must be called before the
/// world is next cleaned up, or never.
using PostAction = std::function<PostResult()>;

class PostReader {
 public:
  /// What the posts come to that replace the world.
  struct Replacements {
    std::function<void(std::uint64_t seed)> reset;
    std::function<absl::Status(const v1::Post::Load&)> load;
    std::function<absl::Status(const v1::Post::ChangeScene&)> change_scene;
  };

  PostReader(GameInstance& game, Replacements replacements)
      : game_(game), replacements_(std::move(replacements)) {}

  /// Checks a post, and changes nothing but the heap.
  absl::StatusOr<PostAction> read(const v1::Post& post);
  [[nodiscard]] absl::Status check(const v1::Post& post) { return read(post).status(); }
  /// At once, for a post that follows from another. An invalid one does nothing.
  void apply(const v1::Post& post);
  /// Queues it for the next frame, or reports why it is invalid.
  void queue_from_run(v1::Post post);

 private:
  GameInstance& game_;
  Replacements replacements_;
};

}  // namespace holm::kernel
