// The parts of schema files, and the `$ref` between them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "libs/content/documents/document_cache.hpp"
#include "libs/content/schemas/schema_names.hpp"

namespace holm::content {

struct Node {
  const Document* document = nullptr;
  const Json::Value* value = nullptr;

  explicit operator bool() const { return value != nullptr; }
  /// Empty if there is no such member.
  Node operator[](std::string_view key) const { return {document, member_of(*value, key)}; }
  [[nodiscard]] Node child(const Json::Value& inner) const { return {document, &inner}; }
  [[nodiscard]] Place place() const { return document->place(*value); }
  [[nodiscard]] std::string describe() const { return document->describe(*value); }
};

/// What ends the reading of one schema.
struct SchemaError {
  Diagnostic diagnostic;
};

/// Throws a SchemaError.
[[noreturn]] void refuse(Node node, const std::string& message);

/// Follows the `$ref` of one schema, to files in its own package and no further.
class RefResolver {
 public:
  /// Of a schema with each `$ref` written out.
  static constexpr std::size_t kMostParts = 20'000;
  static constexpr std::size_t kDeepest = 48;

  explicit RefResolver(DocumentCache& cache) : cache_(cache) {}

  /// What the "$ref" of `schema` names.
  Node follow(Node schema);
  /// Counts a part against the limits.
  void visit(Node schema, std::size_t depth);
  /// A copy with no `$ref`, fit for a Constraint. With `keywords`, it has only those at the top.
  Json::Value written_out(Node schema, const std::vector<std::string>& keywords = {},
                          std::size_t depth = 0);

 private:
  const SchemaNames& names_in(const Document& document);
  /// The root of the file that `link` names.
  Node open(Node link, const std::string& file);

  DocumentCache& cache_;
  std::map<const Document*, SchemaNames> names_;
  std::size_t parts_ = 0;
};

}  // namespace holm::content
