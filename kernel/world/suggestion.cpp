#include "kernel/world/suggestion.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"

namespace holm::ecs {
namespace {

constexpr std::size_t kLongestName = 256;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const bool same = absl::ascii_tolower(letter) == absl::ascii_tolower(to[i - 1]);
      const std::size_t cost = std::min({costs[i] + 1, costs[i - 1] + 1, diagonal + !same});
      diagonal = std::exchange(costs[i], cost);
    }
  }
  return costs.back();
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
