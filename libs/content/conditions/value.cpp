#include "libs/content/conditions/value.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace holm::content::conditions {

bool is_of(Kind kind, const Value& value) {
  if (kind == Kind::kBoolean) return std::holds_alternative<bool>(value);
  if (kind == Kind::kString) return std::holds_alternative<std::string>(value);
  return std::holds_alternative<double>(value) && std::isfinite(std::get<double>(value));
}

bool is_whole(double number) { return std::trunc(number) == number && std::abs(number) < 0x1p53; }

double widen(float value) {
  // The shortest digits of a large whole number are those of another.
  if (std::trunc(value) == value) return value;
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  double wide = value;
  std::from_chars(digits.begin(), end, wide);
  return wide;
}

}  // namespace holm::content::conditions
