// How a package's folder becomes a program. Each language has a recipe; the builder does the rest:
// it decides what is stale, keeps builds immutable, and reads each plugin's declarations.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/building/recipe/compile_commands.hpp"
#include "tools/building/recipe/toolchain.hpp"
#include "tools/resolve/folders.hpp"
#include "tools/resolve/manifest.hpp"

namespace holm::v1 {
class Declarations;
}  // namespace holm::v1

namespace holm::tools {

/// The folder of a package that holds code for its dependents, and for itself: headers and *.cpp
/// files, a crate, or Python modules. A recipe takes what is in its language and ignores the rest.
inline constexpr const char* kExports = "exports";
/// The folder of a package that holds its unit tests.
inline constexpr const char* kTests = "tests";

/// A package that the one being built depends on, directly or not.
struct Dependency {
  std::string name;
  const v1::Declarations* declarations = nullptr;  ///< Null if it has no plugin.
  fs::path exports;                                ///< Its source folder of them; may be empty.
};

/// Where and how one build is made. All paths are absolute.
struct BuildJob {
  fs::path base;       ///< The game's folder, or Holm's for a shipped package.
  fs::path output;     ///< Empty at first; moves, and becomes the part of the build that runs.
  fs::path scratch;    ///< Empty at first; thrown away.
  fs::path workspace;  ///< Kept from one build of the package to the next.
  fs::path bindings;   ///< In `workspace`. Holds exactly Recipe::bindings().
  /// For what all games share, such as Cargo's target folder. It may not exist yet, and other
  /// processes use it at the same time.
  fs::path cache;
  std::vector<Dependency> dependencies;  ///< Each after those that it needs.
  /// Only when its tests are built: what the package's own plugin declares.
  const v1::Declarations* itself = nullptr;
  /// The static libraries that the package and its dependencies export to C++, in link order.
  std::vector<fs::path> libraries;
  /// With whatever checks of memory and undefined behaviour the language has.
  bool sanitized = false;
};

struct BuildLog {
  /// Files whose content counts besides what describe() adds, absolute or from the job's base.
  std::set<fs::path> inputs;
  std::string warnings;

  /// Adds lines to `warnings`, unless `text` is empty.
  void warn(const std::string& text);
};

/// How the kernel starts a build, in the game's folder. A manifest's `run` replaces `command`.
struct Start {
  std::vector<std::string> command;
  std::vector<std::string> environment;  ///< "NAME=value".
  std::vector<std::string> standby;  ///< A command, if the language has one; see standby_pool.hpp.
};

/// Text by relative path.
using GeneratedFiles = std::map<fs::path, std::string>;

/// A package's folder as a recipe first sees it.
struct PackageFolder {
  explicit PackageFolder(const Manifest& manifest);

  [[nodiscard]] bool has(const fs::path& file) const;

  const Manifest& manifest;
  std::vector<fs::path> files;  ///< As files_to_build() gives them.
};

/// For one package. Only build() and build_tests() may use the job's `output` and `scratch`, or
/// start a process: the rest runs at every start of a game, and must take no time to speak of.
class Recipe {
 public:
  virtual ~Recipe() = default;

  /// The dependencies' types in this language. They are part of the build's key.
  [[nodiscard]] virtual GeneratedFiles bindings(const BuildJob& job) const = 0;

  /// Adds to the build's key all else that is known before building: the package's files, what it
  /// takes from `exports` folders, the SDK and the compiler. No path inside the game may count
  /// unless it is relative, since builds move with their game.
  virtual void describe(Digest& key, const BuildJob& job, const Toolchain& toolchain) const = 0;

  /// Fills the job's output. Throws an Error with the compiler's words.
  virtual BuildLog build(const BuildJob& job, Toolchain& toolchain) const = 0;

  /// `files` is where the output of build() is now. By default, the program there that is named
  /// after the package.
  [[nodiscard]] virtual Start start(const fs::path& files, const BuildJob& job) const;

  /// Builds the package's unit tests, and returns the command that runs them, if it has any. The
  /// job's output stays where it is while they run.
  virtual std::optional<Launch> build_tests(const BuildJob& job, Toolchain& toolchain) const;

  /// For compile_commands.json.
  [[nodiscard]] virtual std::vector<CompileCommand> compile_commands(
      const BuildJob& job, const Toolchain& toolchain) const;

 protected:
  explicit Recipe(PackageFolder package) : package_(std::move(package)) {}

  [[nodiscard]] const PackageFolder& package() const { return package_; }
  [[nodiscard]] const Manifest& manifest() const { return package_.manifest; }

 private:
  PackageFolder package_;
};

/// Adds the name, the content and the permission to execute of each of `files`, inside `folder`.
void describe_files(Digest& key, const fs::path& folder, const std::vector<fs::path>& files);

/// Whether the file was written after `time`, or has gone.
bool has_changed_since(const fs::path& file, fs::file_time_type time);

}  // namespace holm::tools
