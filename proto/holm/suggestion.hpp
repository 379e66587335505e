// The "did you mean" at the end of a message about an unknown name. It is here because the kernel,
// the SDK and the tools all use it, and share nothing else.
#pragma once

#include <algorithm>
#include <cctype>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace holm {
namespace detail {

// Two neighbouring letters that changed places count as one edit.
inline std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(from[i - 1])) ==
           std::tolower(static_cast<unsigned char>(to[j - 1]));
  };
  std::vector<std::vector<std::size_t>> costs(from.size() + 1,
                                              std::vector<std::size_t>(to.size() + 1));
  std::iota(costs[0].begin(), costs[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    costs[i][0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      std::size_t& cost = costs[i][j];
      cost =
          std::min({costs[i - 1][j] + 1, costs[i][j - 1] + 1, costs[i - 1][j - 1] + !same(i, j)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        cost = std::min(cost, costs[i - 2][j - 2] + 1);
    }
  }
  return costs.back().back();
}

}  // namespace detail

/// `; did you mean "physics"?` for the nearest of `known`, or nothing if none is near.
inline std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t kMaxNameSize = 256;
  if (typed.size() > kMaxNameSize) return "";
  const std::string* nearest = nullptr;
  std::size_t min_distance = std::clamp<std::size_t>(typed.size() / 3, 1, 3) + 1;
  for (const std::string& name : known) {
    const std::string_view unqualified = std::string_view(name).substr(name.find('.') + 1);
    const std::size_t distance =
        std::min(detail::edit_distance(typed, name), detail::edit_distance(typed, unqualified));
    if (distance < min_distance) {
      min_distance = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : "; did you mean \"" + *nearest + "\"?";
}

}  // namespace holm
