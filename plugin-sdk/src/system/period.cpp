#include "system/period.hpp"

#include <absl/strings/str_cat.h>

#include <cfloat>
#include <cmath>
#include <stdexcept>

namespace holm::detail {
namespace {

constexpr double kMaxTerm = 1e9;

/// The first convergent of its continued fraction that is within rounding of `number`, or failing
/// that the last whose terms are at most kMaxTerm.
Period fraction_of(Decimal number) {
  // Wide enough for the rounding of a sum or two, as in 0.1 + 0.2.
  const long double tolerance = number.value * (number.is_float ? FLT_EPSILON : 4 * DBL_EPSILON);
  Period before{0, 1};
  Period best{1, 0};
  for (long double rest = number.value;; rest = 1 / (rest - std::floor(rest))) {
    const long double whole = std::floor(rest);
    const long double numerator = (whole * best.numerator) + before.numerator;
    const long double denominator = (whole * best.denominator) + before.denominator;
    if (numerator > kMaxTerm || denominator > kMaxTerm) return best;
    before = best;
    best = {static_cast<std::uint64_t>(numerator), static_cast<std::uint64_t>(denominator)};
    if (std::abs((numerator / denominator) - number.value) <= tolerance) return best;
  }
}

}  // namespace

std::optional<Period> period_of(const Timing& timing) {
  if (timing.period == Timing::Period::kTick) return std::nullopt;
  const bool is_rate = timing.period == Timing::Period::kRate;
  const double amount = timing.amount.value;
  if (std::isnan(amount) || amount < 1e-6 || amount > kMaxTerm) {
    throw std::logic_error(
        absl::StrCat(is_rate ? "holm::Fixed(" : "holm::Every(", amount, ") is out of range; give ",
                     is_rate ? "runs in a second" : "seconds", " from 0.000001 to 1000000000"));
  }
  const Period fraction = fraction_of(timing.amount);
  return is_rate ? Period{fraction.denominator, fraction.numerator} : fraction;
}

}  // namespace holm::detail
