// One package, from its recipe to a build in the store.
#pragma once

#include <list>

#include "tools/building/build_context.hpp"
#include "tools/building/recipe/recipe.hpp"

namespace holm::tools {

class PackageBuilder {
 public:
  /// For the package at `position`. Of `builds`, only the declarations and libraries of its
  /// dependencies count.
  PackageBuilder(BuildContext& context, const std::vector<Build>& builds, std::size_t position,
                 bool sanitized = false);

  struct Obtained {
    StoredBuild stored;
    bool is_new = false;
  };

  /// Each finds what is current, makes what is not, and throws if that fails.
  Build build();
  Obtained build_library();
  std::optional<Launch> build_tests(const v1::Declarations& itself);

 private:
  /// One of the things that are built from a package, each under its own name in the store.
  struct Product {
    const Recipe& recipe;
    std::string name;
    bool is_plugin = false;
  };

  Obtained obtain(const Product& product);
  std::optional<StoredBuild> make(const Product& product, const BuildStore& store, BuildJob job);
  [[nodiscard]] BuildJob job_in(const BuildStore& store, const std::string& name) const;
  [[nodiscard]] Digest key_of(const Product& product, const BuildJob& job) const;
  [[nodiscard]] v1::PluginSpec plugin_in(const fs::path& folder, const Start& start) const;
  [[nodiscard]] v1::Declarations declare(const fs::path& folder, const Start& start) const;
  [[nodiscard]] DiagnosticError build_error(const std::string& output, const char* failure) const;

  BuildContext& context_;
  const Package& package_;
  const Manifest& manifest_;
  v1::Declarations content_;          ///< Of that dependency, with the types that schemas add.
  std::list<v1::Declarations> tags_;  ///< Of the dependencies that have some.
  BuildJob imports_;                  ///< The part of a job that does not depend on where it is.
};

}  // namespace holm::tools
