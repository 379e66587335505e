// Input scripts: a short text for people, posts for the kernel. docs/players.md has the format.
#pragma once

#include <cstddef>
#include <span>

#include "tools/game/text/text_file.hpp"

namespace holm::v1 {
class Declarations;
class GameSpec;
}  // namespace holm::v1

namespace holm::tools {

inline constexpr std::size_t kLargestInputScript = std::size_t{4} << 20U;

/// Fills `game.script`. `game` already has its tick rate and its plugins' options, and `packages`
/// are what those plugins declare. Throws an Error that lists the errors.
void compile_input_script(const TextFile& file, std::span<const v1::Declarations> packages,
                          v1::GameSpec& game);

}  // namespace holm::tools
