#include "user_shaders/glsl_compiler.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <fstream>
#include <map>
#include <sstream>

#include "libs/text/encoding.hpp"

namespace {

constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
constexpr std::size_t kMaxSourceBytes = std::size_t{1} << 20U;
constexpr std::size_t kMaxIncludes = 256;

/// What the game's file may use, beside its parameters. shaders/view.glsl says why nothing of it is
/// plainly a uniform.
constexpr std::string_view kPrelude = R"(
#ifndef VARYING_ZERO
#define VARYING_ZERO min(gl_FragCoord.x, 0)
#endif
#define TIME (view.time + VARYING_ZERO)
#define PIXELS (view.pixels + VARYING_ZERO)
vec3 to_linear(vec3 srgb) {
  return mix(srgb / 12.92, pow((max(srgb, 0) + 0.055) / 1.055, vec3(2.4)),
             greaterThan(srgb, vec3(0.04045)));
}
)";

const std::map<std::string, std::string_view>& own_shaders() {
  static const std::map<std::string, std::string_view> sources{
#include "shaders/sources.h"
  };
  return sources;
}

/// The game's file is <game>, and it and the assets that it includes are known by their names.
class Includer : public glslang::TShader::Includer {
 public:
  Includer(const ShaderType& type, SourceFiles& sources, const std::string& functions = "")
      : type_(type),
        sources_(sources),
        game_(std::string(kPrelude) + type.declarations + "#include <game>\n" + functions) {}

  IncludeResult* includeSystem(const char* name, const char*, std::size_t) override {
    return std::string_view(name) == "game" ? asset(type_.file) : nullptr;
  }
  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t) override {
    if (*includer != '\0' && *includer != '<') {
      return asset(std::filesystem::path(includer).replace_filename(name).lexically_normal());
    }
    if (std::string_view(name) == "game.glsl") return result("<" + type_.name + ">", game_);
    return result("<renderer>", std::string(own_shaders().at(name)));
  }
  void releaseInclude(IncludeResult*) override {}

  /// The first file that could not be read, which explains the compiler's errors.
  std::string failure;

 private:
  IncludeResult* result(const std::string& name, std::string text) {
    const std::string& kept = texts_.emplace_back(std::move(text));
    return &results_.emplace_back(name, kept.data(), kept.size(), nullptr);
  }

  IncludeResult* asset(const std::string& name) try {
    if (results_.size() > kMaxIncludes) throw std::runtime_error("it includes itself");
    sources_.add(name);
    const assets::File file(name);
    if (!file.exists()) throw std::runtime_error("there is no such file" + assets::hint(name));
    if (file_size(file.path()) > kMaxSourceBytes) throw std::runtime_error("it is over 1 MiB");
    std::ostringstream bytes;
    bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
    return result(name, holm::text::without_byte_order_mark(bytes.str()) + "\n");
  } catch (const std::runtime_error& error) {
    if (failure.empty()) failure = name + ": " + error.what();
    return nullptr;
  }

  const ShaderType& type_;
  SourceFiles& sources_;
  std::string game_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

[[noreturn]] void throw_errors(const Includer& includer, const char* log) {
  if (!includer.failure.empty()) throw std::runtime_error(includer.failure);
  constexpr std::string_view kPrefix = "ERROR: ";
  std::istringstream lines(log);
  std::string errors;
  for (std::string line; std::getline(lines, line) && errors.size() < 500;) {
    if (!line.starts_with(kPrefix) || line.find("compilation ") != std::string::npos) continue;
    line.erase(line.find_last_not_of(' ') + 1);
    errors += (errors.empty() ? "" : "\n") + line.substr(kPrefix.size());
  }
  throw std::runtime_error(errors.empty() ? log : errors);
}

void prepare(glslang::TShader& shader, const char* const* source) {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  shader.setStrings(source, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
}

}  // namespace

std::string GlslCompiler::condensed() {
  const char* source =
      "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include <game>\n";
  glslang::TShader shader(EShLangFragment);
  prepare(shader, &source);
  Includer includer(type_, sources_);
  std::string text;
  if (!shader.preprocess(GetDefaultResources(), 450, ENoProfile, false, false, kRules, &text,
                         includer)) {
    throw_errors(includer, shader.getInfoLog());
  }
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

std::vector<std::uint32_t> GlslCompiler::compile(const std::string& name,
                                                 const std::string& defines,
                                                 const std::string& functions) {
  const char* source = own_shaders().at(name).data();
  glslang::TShader shader(name.ends_with(".vert") ? EShLangVertex : EShLangFragment);
  prepare(shader, &source);
  shader.setPreamble(defines.c_str());
  Includer includer(type_, sources_, functions);
  if (!shader.parse(GetDefaultResources(), 450, false, kRules, includer)) {
    throw_errors(includer, shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(kRules)) throw_errors(includer, program.getInfoLog());
  std::vector<std::uint32_t> code;
  glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), code);
  return code;
}
