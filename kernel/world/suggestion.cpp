#include "kernel/world/suggestion.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/ascii.h"

namespace holm::ecs {
namespace {

constexpr std::size_t kLongestName = 256;

// Two neighbouring letters that changed places count as one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return absl::ascii_tolower(from[i - 1]) == absl::ascii_tolower(to[j - 1]);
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

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  if (typed.size() > kLongestName) return "";
  const std::string* nearest = nullptr;
  std::size_t least = std::clamp<std::size_t>(typed.size() / 3, 1, 3) + 1;
  for (const std::string& name : known) {
    const std::string_view bare = std::string_view(name).substr(name.find('.') + 1);
    const std::size_t distance = std::min(edit_distance(typed, name), edit_distance(typed, bare));
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : "; did you mean \"" + *nearest + "\"?";
}

}  // namespace holm::ecs
