// The answer to a tool's request, which may be given long after the request came.
#pragma once

#include <functional>

#include "absl/status/statusor.h"

namespace holm::kernel {

/// Answers a request, at most once, from any thread. Dropping it says that the game has ended.
template <typename Message>
using Reply = std::function<void(absl::StatusOr<Message>)>;

}  // namespace holm::kernel
