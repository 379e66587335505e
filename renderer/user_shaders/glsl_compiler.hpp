// Compiles a game's shader into one of the renderer's, which includes it as "game.glsl".
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loading/source_files.hpp"
#include "user_shaders/shader_type.hpp"

/// Each method throws std::runtime_error, with the file and the line of each error.
class GlslCompiler {
 public:
  /// `sources` gets each asset that is read.
  GlslCompiler(const ShaderType& type, SourceFiles& sources) : type_(type), sources_(sources) {}

  /// The game's file and what it includes, without comments and white space.
  std::string condensed();
  /// `shader` is a file of shaders/. `defines` go before it, and `functions` after the game's.
  std::vector<std::uint32_t> compile(const std::string& shader, const std::string& defines,
                                     const std::string& functions);

 private:
  const ShaderType& type_;
  SourceFiles& sources_;
};
