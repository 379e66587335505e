#pragma once

#include <set>
#include <string>

#include "tools/prepare/models/model_scene.hpp"

namespace holm::tools {

/// Keeps compiled models in a game's build/. A system may spawn any model by its name, so each
/// start needs them all, and some have megabytes of JSON.
class ModelCache {
 public:
  /// `context` is a digest of the types and the packages.
  ModelCache(const fs::path& game, const std::string& context);

  /// As compile_model(). One that has something to report is not kept.
  ModelScene compile(const ModelSource& source, std::span<const v1::Type> types,
                     const TypeNames& names);

  /// Removes all that compile() was not asked for.
  void remove_unused() const;

 private:
  fs::path folder_;
  std::string context_;
  std::set<fs::path> used_;
};

}  // namespace holm::tools
