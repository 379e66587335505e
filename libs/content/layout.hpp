// Where a game's content lies.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace holm::content {

namespace fs = std::filesystem;

/// A folder that may have schemas/, data/, assets/, scenes/ and prefabs/.
struct Source {
  std::string package;          ///< Empty for the game's own folder.
  fs::path folder;              ///< Absolute.
  std::set<std::string> needs;  ///< The packages that it depends on, directly or not.
  bool is_editable = true;      ///< False for a shipped package, and one from the registry or git.
  bool lacks_optional = false;  ///< Then it may speak of collections that the game does not have.
};

struct Layout {
  fs::path game;  ///< Absolute.
  /// Each package after its dependencies, and the game's folder last.
  std::vector<Source> sources;
  fs::path world;  ///< The first scene, if there is one.

  /// `path` as messages show it.
  [[nodiscard]] std::string shown(const fs::path& path) const;
};

/// The files under `folder`, at any depth and in order, but for hidden ones, editors' backups,
/// builds and other packages. With `extension`, only those whose names end so.
std::vector<fs::path> files_under(const fs::path& folder, const std::string& extension = "");

/// Whether the folder of a game or package has a schema, words or actions. Other files
/// in data/ mean nothing without those.
bool has_content(const fs::path& folder);

}  // namespace holm::content
