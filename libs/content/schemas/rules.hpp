// schemas/references.json: the references that no schema shows.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libs/content/schemas/schemas.hpp"

namespace re2 {
class RE2;
}

namespace holm::content {

struct ReferenceRule {
  enum class Scope { kType, kCollection, kEffect, kFiles };

  Scope scope = Scope::kType;
  /// The full name of a component or resource, a collection, a kind of effect, or a shell pattern.
  std::string subject;
  /// The names that lead to the text, through any lists. Empty for files.
  std::vector<std::string> field;
  /// If there is one, the rule is about what its first group finds, and not the whole text.
  std::shared_ptr<const re2::RE2> pattern;
  Shape::Kind mark = Shape::Kind::kRef;  ///< Or kAsset, kCondition or kEffects.
  std::string collection;                ///< Of a kRef.
  Place place;
  bool is_optional = false;  ///< Its package lacks a dependency, which the subject may be from.
};

/// Adds to `schemas.rules`, once its collections and effects are known.
void read_rules(const Document& document, Schemas& schemas, Diagnostics& diagnostics);

/// Each is "cause; way out".
std::string no_collection(const std::string& name, const Schemas& schemas);
std::string no_effect(const std::string& name, const Schemas& schemas);

}  // namespace holm::content
