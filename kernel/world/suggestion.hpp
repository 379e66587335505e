// The "did you mean" at the end of a message about an unknown name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace holm::ecs {

/// `; did you mean "physics"?` for the nearest of `known`, or nothing if none is near.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

}  // namespace holm::ecs
