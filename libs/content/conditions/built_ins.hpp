// The functions that every game has.
#pragma once

#include <span>
#include <string_view>

#include "libs/content/conditions/value.hpp"

namespace holm::content::conditions {

struct BuiltIn {
  std::string_view name;
  /// Both as a Word's, for messages and for completion.
  std::string_view spelling;
  std::string_view description;

  /// A function of numbers has one of these. `known`, which takes anything, has neither.
  double (*of_one)(double) = nullptr;
  double (*of_each_pair)(double, double) = nullptr;

  [[nodiscard]] bool numeric() const { return of_one != nullptr || of_each_pair != nullptr; }
};

std::span<const BuiltIn> built_ins();
const BuiltIn* find_built_in(std::string_view name);

}  // namespace holm::content::conditions
