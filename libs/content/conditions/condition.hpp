// A condition, parsed and checked against a vocabulary.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libs/content/conditions/syntax.hpp"
#include "libs/content/conditions/vocabulary.hpp"

namespace holm::content::conditions {

/// An id that a condition names. Whether the collection has it is for the caller to find out.
struct Reference {
  std::string collection;
  std::string id;
  Span span;               ///< `'rope'`, `.intro` or `['lost-ring']`, whole.
  std::size_t column = 1;  ///< In characters.
};

struct Condition {
  Expression tree;
  /// Both in the order of the text. A text that does not parse has one error and no references.
  std::vector<Diagnostic> diagnostics;
  std::vector<Reference> references;
  bool parsed = false;

  /// The result does not depend on the lifetime of either argument.
  static Condition compile(std::string_view text, const Vocabulary& vocabulary);
};

/// What to put in place of the span of `reference` in `text`, so that it names `id`.
std::string respell(std::string_view text, const Reference& reference, std::string_view id);

}  // namespace holm::content::conditions
