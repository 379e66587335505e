#pragma once

#include <set>
#include <vector>

#include "tools/prepare/install.hpp"

namespace holm::tools {

/// All that a game's builds and spec are made from. What it names need not exist.
class WatchedFiles {
 public:
  /// Of a game about which nothing is known yet.
  explicit WatchedFiles(fs::path game_folder);
  /// Of a game that may have errors.
  explicit WatchedFiles(const InstalledGame& game);

  /// After a failure, what the game was made from before may still be what puts it right.
  void add(const WatchedFiles& other);

  struct Listing {
    std::set<fs::path> files;
    std::set<fs::path> folders;  ///< In which those lie, or more might appear.
  };
  /// As the disk is now. It is safe while files come and go.
  [[nodiscard]] Listing list() const;

 private:
  void add_package(const Package& package, const Build& build);

  fs::path game_folder_;
  std::set<fs::path> files_;
  std::set<fs::path> trees_;     ///< Folders whose files all count, as a package's do.
  std::set<fs::path> patterns_;  ///< Of folders in which a package may appear.
};

}  // namespace holm::tools
