// What a condition computes with.
#pragma once

#include <string>
#include <variant>

namespace holm::content::conditions {

/// What stands in for a value that cannot be had, as after a division by zero.
struct NoValue {
  std::string reason;
  bool operator==(const NoValue&) const = default;
};

/// The value of an enum is its name.
using Value = std::variant<NoValue, bool, double, std::string>;

enum class Kind { kBoolean, kNumber, kString };

/// The number that `value` is written as, so that a field that holds 0.1f equals 0.1.
double widen(float value);

}  // namespace holm::content::conditions
