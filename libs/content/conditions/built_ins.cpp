#include "libs/content/conditions/built_ins.hpp"

#include <algorithm>
#include <cmath>

namespace holm::content::conditions {

// Each is exact, so that every machine gets the same verdict.
constexpr BuiltIn kBuiltIns[] = {
    {"abs", "abs(x)", "x without its sign", [](double x) { return std::abs(x); }},
    {"ceil", "ceil(x)", "x rounded up", [](double x) { return std::ceil(x); }},
    {"floor", "floor(x)", "x rounded down", [](double x) { return std::floor(x); }},
    {"known", "known(x)", "whether x has a value"},
    {"max", "max(a, b, ...)", "the greatest", nullptr,
     [](double a, double b) { return std::max(a, b); }},
    {"min", "min(a, b, ...)", "the least", nullptr,
     [](double a, double b) { return std::min(a, b); }},
    {"round", "round(x)", "the nearest whole number, a half away from zero",
     [](double x) { return std::round(x); }},
};

std::span<const BuiltIn> built_ins() { return kBuiltIns; }

const BuiltIn* find_built_in(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltIns, name, &BuiltIn::name);
  return found == std::end(kBuiltIns) ? nullptr : found;
}

}  // namespace holm::content::conditions
