// How a package's folder becomes a program.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tools/packages/manifest.hpp"
#include "tools/packages/toolchain.hpp"

namespace holm::tools {

/// Where one build is made. All paths are absolute.
struct BuildSite {
  fs::path base;       ///< The game's folder, or Holm's for a shipped package.
  fs::path output;     ///< Empty at first; becomes the part of the build that runs.
  fs::path scratch;    ///< Empty at first; thrown away.
  fs::path workspace;  ///< Kept from one build of the package to the next.
  fs::path bindings;   ///< Holds deps/NAME.hpp.
};

struct BuildLog {
  std::set<fs::path> inputs;  ///< What the compiler read, as it spelt them.
  std::string warnings;
};

struct CompileCommand {
  fs::path directory;
  fs::path file;
  std::vector<std::string> arguments;  ///< Without those that name the outputs.
};

/// The text of a compile_commands.json.
std::string compilation_database(const std::vector<CompileCommand>& commands);

class Recipe {
 public:
  /// Looks at the package's folder. Throws if it has code that Holm cannot build.
  explicit Recipe(const Manifest& manifest);

  [[nodiscard]] bool has_code() const { return method_ != Method::kNothing || copies_files(); }

  /// Adds the manifest's commands, and the package's files as they are now.
  void describe(Digest& digest) const;

  /// Leaves a program named after the package, or else whatever the manifest's `run` needs.
  BuildLog build(const BuildSite& site, Toolchain& toolchain) const;

  /// One for each source, if Holm itself compiles them. Uses only `base` and `bindings` of `site`.
  [[nodiscard]] std::vector<CompileCommand> compile_commands(const BuildSite& site,
                                                             const Toolchain& toolchain) const;

 private:
  enum class Method { kNothing, kSources, kCMake, kCommand };

  /// A `run` command may read any file of the package, so a build has its own copy of them all.
  [[nodiscard]] bool copies_files() const { return !manifest_.run.empty(); }

  const Manifest& manifest_;
  Method method_ = Method::kNothing;
  std::vector<fs::path> files_;
  std::vector<fs::path> sources_;
};

/// The prerequisites in a rule that a compiler wrote for make.
std::vector<std::string> read_depfile(const std::string& text);

}  // namespace holm::tools
