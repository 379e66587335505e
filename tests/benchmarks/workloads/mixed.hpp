// The mixed game. ../peers/src/mixed says the same in Rust.
//
// Each tower attracts a creep now and then. Creeps pursue their tower and attack it, and it answers
// each attack with a shot that pursues the creep. A creep that dies adds to its tower's score. No
// result depends on ids, or on the order of entities or events.
#pragma once

#include <cstdint>
#include <optional>

#include "tests/benchmarks/workloads/rules.hpp"

namespace rules {

inline constexpr std::uint32_t kSpawnPeriod = 20;
inline constexpr std::uint32_t kReloadTicks = 30;
inline constexpr std::int32_t kShotPower = 8;
inline constexpr Sprite kTowerSprite{200};
inline constexpr Sprite kShotSprite{100};

struct Weapon {
  std::uint32_t cooldown;
  /// The ticks that the answering shot takes.
  std::uint32_t range;
};
struct Shot {
  std::uint32_t fuse;
};
struct Score {
  std::int32_t points;
};

inline Position tower_position(std::uint32_t n) { return Body{n * 61}.position(); }
inline Timer tower_timer(std::uint32_t n) { return {n, 0, n + 1}; }

struct NewCreep {
  Position position;
  Health health;
  Weapon weapon;
};

/// The creep that a tower attracts in this tick, if any.
inline std::optional<NewCreep> attract(const Position& tower, Timer& timer) {
  count_time(timer);
  if (timer.ticks % kSpawnPeriod != 0) return std::nullopt;
  const Body luck{timer.luck = shuffle(timer.luck)};
  const std::int32_t most = 20 + luck.whole(50);
  return NewCreep{{tower.x + (luck.part(41) - 20), tower.y + (luck.part(43) - 21), 1},
                  {most, most, 0},
                  {1 + (luck.n % kReloadTicks), 2 + (luck.n % 37)}};
}

inline void pursue(Velocity& velocity, const Position& position, const Position& target) {
  velocity = {target.x - position.x, target.y - position.y, target.z - position.z};
}

inline bool fires(Weapon& weapon) {
  if (--weapon.cooldown > 0) return false;
  weapon.cooldown = kReloadTicks;
  return true;
}

inline bool lands(Shot& shot) { return --shot.fuse == 0; }

inline constexpr auto show_health = [](Sprite& sprite, const Health& health) {
  sprite.glyph = static_cast<std::uint32_t>(health.now);
};

}  // namespace rules
