// A game's builds, in build/packages/NAME/HASH.
//
// HASH covers the build's *recipe*, all that is known before building, and the content of its
// *inputs*, the files that the compiler turned out to read. A build lists its inputs, so the check
// whether it is current needs no other state. It appears whole, by a rename, and never changes.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "tools/os/file.hpp"
#include "tools/packages/digest.hpp"

namespace holm::tools {

/// Nobody prunes a build while one of these holds it.
struct StoredBuild {
  fs::path folder;
  Descriptor pin;
};

/// Makes the folder if it is missing.
fs::path build_folder(const fs::path& game_folder);

/// Only one at a time exists for a game, over all processes. Threads may share it if they work on
/// different packages.
class BuildStore {
 public:
  /// Calls `on_wait` first if it has to wait for another process.
  BuildStore(const fs::path& game_folder, const std::function<void()>& on_wait);
  BuildStore(const BuildStore&) = delete;
  BuildStore& operator=(const BuildStore&) = delete;
  ~BuildStore();

  [[nodiscard]] std::optional<StoredBuild> find(const std::string& package,
                                                const Digest& recipe) const;

  /// An empty folder in which to put a build together.
  [[nodiscard]] fs::path stage(const std::string& package) const;

  /// A folder that keeps what speeds up a package's next build.
  [[nodiscard]] fs::path workspace(const std::string& package) const;

  /// `inputs` are absolute, or relative to the game's folder.
  [[nodiscard]] StoredBuild publish(const std::string& package, const fs::path& staged,
                                    const Digest& recipe, const std::set<fs::path>& inputs) const;

  /// Removes every build that no StoredBuild holds, in this process or another.
  void prune() const;

 private:
  [[nodiscard]] std::string hash(Digest recipe, const std::string& inputs) const;

  fs::path game_folder_;
  fs::path root_;
  fs::path staging_;
  Descriptor lock_;
};

}  // namespace holm::tools
