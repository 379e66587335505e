// Data from outside, on its way into the world. proto/holm/v1/frame.proto describes the posts.
#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "kernel/runtime/bound_plan.hpp"

namespace holm::kernel {

/// Applies a post. It holds handles, so it must be called before the world is next tidied, or
/// never.
using PostAction = std::function<PostResult()>;

/// Checks a post, and changes nothing but the heap. `reset` is what a Reset comes to, and says
/// whether the new world has started.
absl::StatusOr<PostAction> read_post(const v1::Post& post, GameState& state, BoundPlan& plan,
                                     const std::function<bool(std::uint64_t seed)>& reset);

/// Whether it holds bytes that are laid out as one of the types.
bool has_values_of(const v1::Post& post, const ecs::TypeSet& types, const GameState& state);

}  // namespace holm::kernel
