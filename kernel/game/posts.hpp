// Data from outside, on its way into the world. proto/holm/v1/frame.proto describes the posts.
#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "kernel/execute/game_instance.hpp"

namespace holm::kernel {

/// Applies a post. It holds handles, so it must be called before the world is next cleaned up, or
/// never.
using PostAction = std::function<PostResult()>;

class PostReader {
 public:
  /// `reset` is what a Reset comes to.
  PostReader(GameInstance& game, std::function<void(std::uint64_t seed)> reset)
      : game_(game), reset_(std::move(reset)) {}

  /// Checks a post, and changes nothing but the heap.
  absl::StatusOr<PostAction> read(const v1::Post& post);
  [[nodiscard]] absl::Status check(const v1::Post& post) { return read(post).status(); }
  /// Queues it for the next frame, or reports why it is invalid.
  void queue_from_run(v1::Post post);

 private:
  GameInstance& game_;
  std::function<void(std::uint64_t seed)> reset_;
};

}  // namespace holm::kernel
