// UTF-8 and its byte order mark.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "libs/text/diagnostic.hpp"

namespace holm::text {

/// In bytes: 0 if `bytes` does not start with one.
std::size_t byte_order_mark_size(std::string_view bytes);
std::string without_byte_order_mark(std::string bytes);

/// The length of the longest start of `bytes` that is UTF-8.
std::size_t utf8_length(std::string_view bytes);
inline bool is_utf8(std::string_view bytes) { return utf8_length(bytes) == bytes.size(); }

/// An error, whose place has only an offset, unless `bytes` is UTF-8 with no null character.
std::optional<Diagnostic> check_encoding(std::string_view bytes);

/// These two count code points, and take bytes that are not UTF-8 too.
std::size_t count_characters(std::string_view bytes);
std::string_view first_character(std::string_view bytes);

/// The bytes that UTF-8 takes for a code point.
std::size_t utf8_width(char32_t code_point);

}  // namespace holm::text
