#include "libs/content/schemas/multiples.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string_view>

namespace holm::content {
namespace {

/// digits * 10^exponent, without its sign. Unless it is 0, `digits` does not end in 0.
struct Decimal {
  std::uint64_t digits = 0;
  int exponent = 0;
};

// The shortest decimal that reads as `number` is the one that was written, up to 15 digits.
Decimal shortest_decimal(double number) {
  std::array<char, 32> buffer{};
  const char* end =
      std::to_chars(buffer.begin(), buffer.end(), std::abs(number), std::chars_format::scientific)
          .ptr;
  const std::string_view text(buffer.data(), end);
  const std::size_t mark = text.find('e');
  Decimal decimal;
  std::from_chars(&text[text[mark + 1] == '+' ? mark + 2 : mark + 1], end, decimal.exponent);
  ++decimal.exponent;
  for (const char digit : text.substr(0, mark)) {
    if (digit == '.') continue;
    decimal.digits = (decimal.digits * 10) + (digit - '0');
    --decimal.exponent;
  }
  return decimal;
}

Decimal decimal_of(const Json::Value& number) {
  if (number.type() == Json::realValue) return shortest_decimal(number.asDouble());
  Decimal decimal{number.isUInt64() ? number.asUInt64()
                                    : 0 - static_cast<std::uint64_t>(number.asInt64())};
  for (; decimal.digits != 0 && decimal.digits % 10 == 0; decimal.digits /= 10) ++decimal.exponent;
  return decimal;
}

}  // namespace

bool is_multiple(const Json::Value& number, const Json::Value& step) {
  const Decimal dividend = decimal_of(number);
  const Decimal divisor = decimal_of(step);
  if (dividend.digits == 0) return true;
  if (dividend.exponent < divisor.exponent) return false;
  // What the digits do not cancel, the powers of ten must.
  std::uint64_t rest = divisor.digits / std::gcd(dividend.digits, divisor.digits);
  for (int tens = dividend.exponent - divisor.exponent; tens > 0; --tens) {
    rest /= std::gcd(rest, std::uint64_t{10});
  }
  return rest == 1;
}

}  // namespace holm::content
