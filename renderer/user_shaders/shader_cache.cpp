#include "user_shaders/shader_cache.hpp"

#include "gpu/fill_program.hpp"
#include "meshes/mesh_programs.hpp"
#include "user_shaders/glsl_compiler.hpp"

namespace {

std::unique_ptr<GameShader> compile_shader(const ShaderType& type, SourceFiles& sources) {
  GlslCompiler compiler(type, sources);
  const std::string text = compiler.condensed();
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  const auto require = [&](bool holds, const std::string& rule) {
    if (!holds) throw std::runtime_error(type.file + ": " + rule);
  };
  // Nothing would be bound to it, on which a driver may crash.
  require(!has(";layout(") && !has("}layout(") && !has(")uniform") && !has(")buffer"),
          "it declares an input of its own; make that a field of " + type.name);

  auto shader = std::make_unique<GameShader>();
  const auto code = [&](const char* name, const std::string& defines, const std::string& more) {
    return gpu::Code(shader->code.emplace_back(compiler.compile(name, defines, more)));
  };
  if (type.is_screen) {
    require(has("vec3screen("), "it has no function `vec3 screen(vec2 uv)`");
    shader->programs[0][0] = gpu::fill_program(code("screen.frag", "", ""));
    return shader;
  }

  shader->moves_vertices = has("voidvertex(");
  shader->sets_alpha = has(".alpha");
  require(shader->moves_vertices || has("voidsurface("),
          "it has no function `void surface(inout Surface s)` or `void vertex(inout Vertex v)`");
  const std::string missing =
      std::string(shader->moves_vertices ? "" : "void vertex(inout Vertex v) {}\n") +
      (has("voidsurface(") ? "" : "void surface(inout Surface s) {}\n");
  const std::string defines = "#define GAME_SHADER\n";
  const gpu::Code color = code("mesh.frag", defines, missing);
  const gpu::Code depth =
      has("discard") ? code("mesh.frag", defines + "#define NO_TARGET\n", missing) : gpu::Code();
  for (const bool is_posed : {false, true}) {
    const gpu::Code vertex =
        code("mesh.vert", defines + (is_posed ? "#define POSED\n" : ""), missing);
    shader->programs[is_posed ? 1 : 0] = {mesh_program(vertex, color, is_posed),
                                          mesh_program(vertex, depth, is_posed)};
  }
  return shader;
}

}  // namespace

const GameShader* ShaderCache::find(const ShaderType& type) {
  Entry& entry = entries_[&type];
  if (!std::exchange(entry.is_stale, false)) return entry.shader.get();
  std::unique_ptr<GameShader> compiled = entry.sources.load(
      "shader", type.file, [&](const auto&) { return compile_shader(type, entry.sources); },
      [] { return nullptr; }, entry.shader ? "the last good one stays" : "it is left out");
  if (!compiled) return entry.shader.get();
  if (entry.shader) {
    for (const auto& pair : entry.shader->programs) {
      for (const gpu::Program& program : pair) pipelines_.forget(program);
    }
  }
  entry.shader = std::move(compiled);
  return entry.shader.get();
}

void ShaderCache::refresh() {
  for (auto& [type, entry] : entries_) entry.is_stale |= entry.sources.have_changed();
}
