// The posts that wait for the next frame.
#pragma once

#include <vector>

#include "holm/v1/control.pb.h"
#include "kernel/execute/calls/game_state.hpp"
#include "kernel/host/console.hpp"
#include "kernel/transport/reply.hpp"

namespace holm::kernel {

struct QueuedPosts {
  v1::PostRequest request;
  Reply<v1::PostReply> reply;
  /// They are part of what a run did, and so belong in a save.
  bool is_from_run = false;
};

using PostQueue = std::vector<QueuedPosts>;

/// Whether it holds bytes that are laid out as one of the types.
bool has_values_of(const v1::Post& post, const ecs::TypeSet& types, const GameState& state);

/// Refuses those that have values of the `changed` types.
void drop_stale_posts(PostQueue& queue, const ecs::TypeSet& changed, const GameState& state,
                      Console& console);

}  // namespace holm::kernel
