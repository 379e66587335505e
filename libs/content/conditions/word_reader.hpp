// Reads one entry of a words.json.
#pragma once

#include <optional>
#include <string>

#include "libs/content/conditions/vocabulary.hpp"

namespace holm::content::conditions {

/// Nothing if the entry has a mistake, of which `complain` hears.
std::optional<Word> read_word(const std::string& package, const std::string& spelling,
                              const Json::Value& entry, const Vocabulary::Complain& complain);

}  // namespace holm::content::conditions
