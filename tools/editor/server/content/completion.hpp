// Help for one who is typing a condition.
#pragma once

#include "libs/content/conditions/syntax.hpp"
#include "libs/content/content.hpp"

namespace holm::editor {

struct Completion {
  std::string label;
  std::string detail;
  /// The whole condition once it is taken, on either side of the caret.
  std::string before;
  std::string after;
};

/// At most 50 words, ids or names of an enum, for the text on either side of the caret.
std::vector<Completion> complete(const content::Content& content, const std::string& before,
                                 const std::string& after);

/// With the ids that no record has.
std::vector<text::Diagnostic> diagnostics_in(const content::Content& content,
                                             const std::string& condition);

}  // namespace holm::editor
