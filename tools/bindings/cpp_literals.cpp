#include "tools/bindings/cpp_literals.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace holm::tools {
namespace {

/// The fewest digits that read back as `value`.
template <class Float>
std::string shortest(Float value) {
  char digits[32];
  std::string text(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

}  // namespace

std::string signed_literal(std::int64_t value) {
  // The digits of the lowest value are too large for its type until the sign is applied.
  if (value == std::numeric_limits<std::int64_t>::min()) return std::to_string(value + 1) + " - 1";
  return std::to_string(value);
}

std::string unsigned_literal(std::uint64_t value) { return std::to_string(value) + "U"; }

std::string float_literal(float value) {
  if (std::isfinite(value)) return shortest(value) + "F";
  return "::std::bit_cast<float>(" + unsigned_literal(std::bit_cast<std::uint32_t>(value)) + ")";
}

std::string double_literal(double value) {
  if (std::isfinite(value)) return shortest(value);
  return "::std::bit_cast<double>(" + std::to_string(std::bit_cast<std::uint64_t>(value)) + "ULL)";
}

std::string text_literal(std::string_view text) {
  // "??" could begin a trigraph, which compilers warn of.
  std::string literal =
      '"' + absl::StrReplaceAll(absl::CEscape(std::string(text)), {{"??", "?\\?"}}) + '"';
  if (text.find('\0') == std::string_view::npos) return literal;
  return "::std::string_view(" + literal + ", " + std::to_string(text.size()) + ")";
}

}  // namespace holm::tools
