// The one JSON reader: strict, but for comments, and with a cause for each mistake.
#pragma once

#include <json/value.h>

#include <optional>
#include <string>
#include <string_view>

namespace holm::content {

inline constexpr int kDeepestJson = 64;

struct TextFault {
  std::size_t offset = 0;
  std::string message;  ///< "cause; way out".
};

std::optional<TextFault> check_encoding(std::string_view bytes);

/// `text` has no byte order mark and no "\r". Its comments become spaces, and each value in `root`
/// knows its offsets.
std::optional<TextFault> parse_json(std::string& text, Json::Value& root);

/// What `value`, typed as `source`, is, for a message.
std::string describe_json(const Json::Value& value, std::string_view source);

}  // namespace holm::content
