// Pieces of JSON text. Output is written directly, since a tree of 100,000 entities is slow.
#pragma once

#include <string>
#include <string_view>

namespace holm::text {

/// Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

/// The fewest digits that read back as the same value, or "NaN", "Infinity" or "-Infinity" as a
/// string.
void append_json_number(std::string& out, float value);
void append_json_number(std::string& out, double value);

}  // namespace holm::text
