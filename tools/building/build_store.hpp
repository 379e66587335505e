// Builds, in packages/NAME/HASH under a game's build/ or under the folder that all games share.
//
// HASH covers the build's *recipe*, all that is known before building, and the content of its
// *inputs*, the files that the compiler turned out to read. A build lists its inputs, so the check
// whether it is current needs no other state. It appears whole, by a rename, and never changes.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "tools/os/digest.hpp"
#include "tools/os/file.hpp"
#include "tools/os/installation.hpp"

namespace holm::tools {

/// The folder, inside a build, that has what its recipe made.
inline constexpr const char* kBuildFiles = "files";
/// The file, beside that, with what its plugin declares.
inline constexpr const char* kDeclarations = "declarations.pb";

/// Nobody prunes a build while one of these holds it.
struct StoredBuild {
  fs::path folder;
  Descriptor pin;
  std::vector<fs::path> inputs;  ///< Absolute.
};

/// Only one at a time exists for a game, or for a shipped package, over all processes. Each
/// constructor calls `on_wait` first if it has to wait for another process.
class BuildStore {
 public:
  /// For a game's own packages. Threads may share it if they work on different ones.
  BuildStore(const fs::path& game_folder, const std::function<void()>& on_wait);
  /// For one shipped package.
  BuildStore(const Installation& holm, const std::string& package,
             const std::function<void()>& on_wait);
  BuildStore(const BuildStore&) = delete;
  BuildStore& operator=(const BuildStore&) = delete;
  ~BuildStore();

  /// The folder that the compiler runs in.
  [[nodiscard]] const fs::path& base() const { return base_; }

  [[nodiscard]] std::optional<StoredBuild> find(const std::string& package,
                                                const Digest& recipe) const;

  /// An empty folder in which to put a build together.
  [[nodiscard]] fs::path stage(const std::string& package) const;

  /// A folder that keeps what speeds up a package's next build.
  [[nodiscard]] fs::path workspace(const std::string& package) const;

  /// `inputs` are absolute, or relative to base().
  [[nodiscard]] StoredBuild publish(const std::string& package, const fs::path& staged,
                                    const Digest& recipe, const std::set<fs::path>& inputs) const;

  /// Removes every build that no StoredBuild holds, in this process or another. Games with
  /// other flags or other optional packages need other builds of a shipped package, so the most
  /// recently used of those stay too.
  void prune() const;

 private:
  [[nodiscard]] std::string hash(Digest recipe, const std::string& inputs) const;

  [[nodiscard]] StoredBuild pin(const fs::path& folder, const std::string& inputs) const;

  void acquire_lock(const fs::path& lock, const std::function<void()>& on_wait);

  fs::path base_;
  fs::path root_;
  std::string packages_ = "*";  ///< A pattern for those that the lock is for.
  std::size_t kept_ = 0;
  /// The compilers of a killed build may live on, so no two processes stage in the same place.
  fs::path staging_;
  Descriptor lock_;
};

}  // namespace holm::tools
