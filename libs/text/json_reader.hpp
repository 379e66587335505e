// The one JSON reader. It allows comments, and gives a cause for each error.
#pragma once

#include <json/value.h>

#include <optional>
#include <string>
#include <string_view>

#include "libs/text/diagnostic.hpp"

namespace holm::text {

inline constexpr int kDeepestJson = 64;

/// `text` has no byte order mark and no "\r". Its comments become spaces, and each value in `root`
/// knows its offsets. The place of an error has only an offset.
std::optional<Diagnostic> parse_json(std::string& text, Json::Value& root);

/// What `value`, typed as `source`, is, for a message.
std::string describe_json(const Json::Value& value, std::string_view source);

}  // namespace holm::text
