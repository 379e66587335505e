// Reads one entry of a words.json.
#pragma once

#include <optional>
#include <string>

#include "libs/content/conditions/vocabulary.hpp"

namespace holm::content::conditions {

/// Nothing if the entry has an error, which goes to `report`.
std::optional<Word> read_word(const std::string& package, const std::string& spelling,
                              const Json::Value& entry, const Vocabulary::ReportError& report);

}  // namespace holm::content::conditions
