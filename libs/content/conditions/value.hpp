// What a condition computes with.
#pragma once

#include <compare>
#include <string>
#include <variant>

namespace holm::content::conditions {

/// What stands in for a value that cannot be had, as after a division by zero.
struct NoValue {
  std::string reason;
  auto operator<=>(const NoValue&) const = default;
};

/// The value of an enum is its name.
using Value = std::variant<NoValue, bool, double, std::string>;

enum class Kind { kBoolean, kNumber, kString };

/// Whether `value` is of that kind, and finite if it is a number.
bool is_of(Kind kind, const Value& value);

/// Whether it is an integer that a double tells from its neighbours.
bool is_whole(double number);

/// The number that `value` is written as, so that a field that holds 0.1f equals 0.1.
double widen(float value);

}  // namespace holm::content::conditions
