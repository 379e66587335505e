// The Cargo workspace that Holm generates around a Rust package.
//
// The package is a dependency of that workspace, and no member. So Holm's profile and lock file
// apply, a workspace that the game lies in does not matter, and nothing is written to the package's
// folder. Cargo also tells such a crate by its absolute path, which keeps apart two of one name in
// the target folder that all games share.
#pragma once

#include <string>
#include <vector>

#include "tools/building/recipe/recipe.hpp"
#include "tools/building/rust/rust_report.hpp"

namespace holm::tools {

inline constexpr const char* kCargoManifest = "Cargo.toml";
inline constexpr const char* kCargoLock = "Cargo.lock";

/// A folder with a Cargo.toml.
struct Crate {
  /// Throws if the file cannot be read.
  Crate(fs::path folder, const BuildJob& job);

  /// As `cargo --package` takes it. A name alone could also be that of a crate of the registry.
  [[nodiscard]] std::string spec() const;

  fs::path folder;
  std::string name;
  std::vector<std::string> dependencies;
  bool has_dev_dependencies = false;
};

class RustWorkspace {
 public:
  /// Writes its files.
  RustWorkspace(const Manifest& manifest, const BuildJob& job, const Installation& holm);

  [[nodiscard]] const Crate& package() const { return crates_.front(); }
  [[nodiscard]] const fs::path& target() const { return target_; }

  /// `cargo VERB` on the package, with nothing of the user's environment that changes the result.
  [[nodiscard]] Launch cargo(const std::string& verb) const;

  /// Runs one that compiles, without the network unless a crate is missing. Throws an Error with
  /// the compiler's words.
  CargoReport compile(const Launch& cargo, Toolchain& toolchain) const;

  /// Lets plain `cargo`, and so rust-analyzer, find the crates that Holm supplies.
  void write_editor_config() const;

 private:
  [[nodiscard]] CargoReport run(Launch cargo, Toolchain& toolchain) const;
  void seed_lock_file(const Installation& holm) const;
  /// A `checked` one is for finding errors, and not for speed.
  [[nodiscard]] std::string profile(bool checked) const;

  fs::path base_;
  fs::path folder_;
  fs::path target_;
  std::vector<Crate> crates_;  ///< The package's, and then those that are exported to it.
  std::string patches_;        ///< As a Cargo configuration.
};

}  // namespace holm::tools
