// Finds the word that a path or a call means.
#pragma once

#include <memory>
#include <string>

#include "libs/content/conditions/syntax.hpp"
#include "libs/content/conditions/vocabulary.hpp"

namespace holm::content::conditions {

/// Null if there is none. A function and a path never share a name, so either is found for either.
std::shared_ptr<const Word> find_word(const Vocabulary& vocabulary, const Expression& use);

/// The way out for a use that has no word. `following` is the text after it.
std::string suggest_word(const Vocabulary& vocabulary, const Expression& use,
                         std::string_view following);

}  // namespace holm::content::conditions
