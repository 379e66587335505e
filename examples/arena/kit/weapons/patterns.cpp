// What each pattern of weapon fires. Change one while the game runs, and save.
#include "patterns.hpp"

#include <numbers>

namespace {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// A fan, towards the nearest enemy.
std::vector<Launch> bolt(const Aim& aim) {
  const int count = aim.count;  // Try 12 * aim.count.
  const float ahead = std::arg(aim.enemies[0] - aim.from);
  std::vector<Launch> all;
  for (int n = 0; n < count; ++n) {
    const int step = (n + 1) / 2 * (n % 2 == 0 ? 1 : -1);
    const GroundPoint velocity = std::polar(aim.speed, ahead + 0.17F * step);
    all.push_back(
        {aim.from, {.velocity = to_xz(velocity), .radius = aim.size, .hits = aim.pierce + 1}});
  }
  return all;
}

/// Blades, evenly around the player.
std::vector<Launch> orbit(const Aim& aim) {
  constexpr float kArm = 2.6F;
  std::vector<Launch> all;
  for (int n = 0; n < aim.count; ++n) {
    const GroundPoint arm = std::polar(kArm, kTurn * n / aim.count);
    all.push_back({aim.from + arm,
                   {.orbit = aim.speed / kArm, .arm = to_xz(arm), .radius = aim.size, .life = 3}});
  }
  return all;
}

/// One ring, which spreads further with each level.
std::vector<Launch> nova(const Aim& aim) {
  const float reach = aim.size + 0.8F * aim.count;
  return {{aim.from, {.growth = aim.speed, .life = reach / aim.speed, .push = 14}}};
}

/// Blows from above, on enemies near and far.
std::vector<Launch> strike(const Aim& aim) {
  const std::size_t count = std::min<std::size_t>(aim.count, aim.enemies.size());
  std::vector<Launch> all;
  all.reserve(count);
  for (std::size_t n = 0; n < count; ++n) {
    all.push_back(
        {aim.enemies[n * aim.enemies.size() / count], {.radius = aim.size, .life = 0.3F}});
  }
  return all;
}

}  // namespace

std::vector<Launch> volley(std::string_view pattern, const Aim& aim) {
  if (pattern == "orbit") return orbit(aim);
  if (pattern == "nova") return nova(aim);
  if (pattern == "strike") return strike(aim);
  return bolt(aim);
}
