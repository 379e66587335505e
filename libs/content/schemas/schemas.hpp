// All that the schemas/ folders of a game and its packages define.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "libs/content/conditions/vocabulary.hpp"
#include "libs/content/layout.hpp"
#include "libs/content/schemas/shape.hpp"

namespace holm::content {

class Document;
struct ReferenceRule;

/// More fields for another package's records. No two parts of a record share a field's name.
struct Extension {
  std::string package;  ///< Empty for the game's own, here and below.
  Shape shape;          ///< An object, without `id`.
};

struct Collection {
  std::string name;  ///< Of a-z, 0-9, "_" and "-", starting with a letter; as is an effect's.
  std::string package;
  Shape shape;  ///< An object, whose first field is the string `id`.
  std::vector<Extension> extensions;
};

struct EffectKind {
  std::string name;
  std::string package;  ///< Never empty.
  Shape shape;          ///< An object, without `kind`.
};

struct Schemas {
  /// By source and then by name, and so in order of dependency.
  std::vector<Collection> collections;
  std::vector<EffectKind> effects;
  conditions::Vocabulary vocabulary;
  std::vector<std::shared_ptr<const ReferenceRule>> rules;
  std::vector<Shape> word_defaults;  ///< For each word whose default is an id.
  /// The files that all this was read from.
  std::vector<std::shared_ptr<const Document>> documents;
  /// False if an error may hide a definition, so that valid data would seem invalid.
  bool is_whole = true;

  /// Null if there is none.
  [[nodiscard]] const Collection* collection(std::string_view name) const;
  [[nodiscard]] const EffectKind* effect(std::string_view name) const;
};

/// Calls `visit` for each shape that is in no other.
void each_root(const Schemas& schemas, const std::function<void(const Shape&)>& visit);

class DocumentCache;
Schemas read_schemas(DocumentCache& cache, Diagnostics& diagnostics);

/// Reads no data, and so is quick. After an error, the result has all that could be understood.
/// It treats a rename as load() does.
Schemas read_schemas(const Layout& layout, Diagnostics& diagnostics);

}  // namespace holm::content
