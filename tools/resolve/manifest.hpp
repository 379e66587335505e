#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/game/git_source.hpp"
#include "tools/game/options.hpp"
#include "tools/game/stages.hpp"
#include "tools/resolve/version.hpp"

namespace holm::tools {

inline constexpr const char* kManifestName = "manifest.toml";
/// A game or package with content needs it without saying so.
inline constexpr const char* kContentPackage = "content";

inline constexpr const char* kRendererPackage = "renderer";

/// The one shipped package that is not among the others, which are in `shipped`.
inline fs::path renderer_beside(const fs::path& shipped) {
  return shipped.parent_path() / kRendererPackage;
}

/// A package that game.toml or a manifest names.
struct Requirement {
  std::string name;
  VersionRange range;
  Place place;
  std::optional<fs::path> path;  ///< Absolute.
  std::optional<GitSource> git;
  bool optional = false;
};

/// What a package's manifest.toml says.
struct Manifest {
  fs::path folder;  ///< Absolute.
  std::string name;
  Place place;                     ///< Of the name.
  std::optional<Version> version;  ///< Empty only after an error.
  std::string description;
  std::vector<std::string> former_names;
  std::vector<Requirement> deps;  ///< In order of name.
  std::vector<Requirement> conflicts;
  std::vector<std::string> build;
  std::vector<std::string> run;
  std::vector<std::string> tags;  ///< Components with no fields, for a package with no plugin.
  StageTable stages;
  std::vector<OptionTable> presets;
  /// The folder is a copy, in the registry or from git, whose hash is locked. Nothing may write
  /// there.
  bool is_frozen = false;
  /// It depends on `content`, directly or not, so the JSON in its data/ is no part of its build.
  bool has_records = false;
};

/// The package's files that a build may use, as package_files() gives them.
std::vector<fs::path> files_to_build(const Manifest& manifest);

/// Whether it is a plain name, fit for a folder and for an identifier. If not, that is an error.
bool check_name(const std::string& name, const Place& place, ErrorList& errors);

/// Reads "name" or "name@range".
std::optional<Requirement> read_requirement(const LocatedText& word, ErrorList& errors);

/// A package whose name cannot be read goes by its folder's, so that one error is not also
/// reported for all that depend on it.
Manifest read_manifest(const fs::path& folder, const fs::path& game_folder, ErrorList& errors);

}  // namespace holm::tools
