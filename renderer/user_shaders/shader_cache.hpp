// The game's shaders, compiled. One with an error stays as it last was without.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "gpu/pipelines.hpp"
#include "loading/source_files.hpp"
#include "user_shaders/shader_type.hpp"

struct GameShader {
  /// By whether a mesh is posed, and then by whether only its depth is drawn. A screen shader has
  /// just the first.
  std::array<std::array<gpu::Program, 2>, 2> programs;
  bool moves_vertices = false;
  bool sets_alpha = false;
  std::deque<std::vector<std::uint32_t>> code;
};

class ShaderCache {
 public:
  explicit ShaderCache(gpu::Pipelines& pipelines) : pipelines_(pipelines) {}

  /// Null if it has never compiled. It lasts until the next refresh().
  const GameShader* find(const ShaderType& type);
  /// Notes which files have changed. No commands may be under way.
  void refresh();

 private:
  struct Entry {
    std::unique_ptr<GameShader> shader;
    SourceFiles sources;
    bool is_stale = true;
  };

  gpu::Pipelines& pipelines_;
  std::map<const ShaderType*, Entry> entries_;
};
