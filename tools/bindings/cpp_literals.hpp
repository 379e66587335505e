// Values, as C++ source that gives back the same bits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace holm::tools {

std::string signed_literal(std::int64_t value);
std::string unsigned_literal(std::uint64_t value);
std::string float_literal(float value);
std::string double_literal(double value);

/// A string literal or, if `text` holds a zero byte, a std::string_view.
std::string text_literal(std::string_view text);

}  // namespace holm::tools
