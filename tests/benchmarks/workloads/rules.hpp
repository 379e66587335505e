// What every engine computes. ../peers/src/rules.rs says the same in Rust. The workloads are:
//
//   move, move2d  `advance`, on components of 12 and of 8 bytes
//   seven         `advance` and the six rules from `count_time` to `draw`, in four archetypes
//   structure     four ticks in a cycle: spawn all, add Health, remove it, despawn all
//   archetypes    "move", with the entities dealt to many archetypes
//   churn         the same; each tick spawns an entity in the next one, and despawns the last
//   lookup        each entity reads the Position of another
//   sparse        the entities of `pick_few` are written by id
//   counters      every entity has each counter, and a counter's nth system adds n to it
//   mixed         see mixed.hpp
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace rules {

inline constexpr float kDt = 1.0F / 60;

struct Position {
  float x, y, z;
};
struct Velocity {
  float x, y, z;
};
struct Position2d {
  float x, y;
};
struct Velocity2d {
  float x, y;
};
struct Timer {
  std::uint32_t ticks;
  float seconds;
  std::uint32_t luck;
};
struct Health {
  std::int32_t now, most;
  std::uint32_t state;
};
struct Damage {
  std::int32_t attack, defence;
};
struct Sprite {
  std::uint32_t glyph;
};
struct Canvas {
  std::array<std::uint8_t, std::size_t{320} * 200> cells;
};

inline std::uint32_t shuffle(std::uint32_t luck) {
  luck ^= luck << 13U;
  luck ^= luck >> 17U;
  return luck ^ (luck << 5U);
}

/// The parts of the nth entity.
struct Body {
  std::uint32_t n;

  [[nodiscard]] float part(std::uint32_t modulus) const { return static_cast<float>(n % modulus); }
  [[nodiscard]] int whole(std::uint32_t modulus) const { return static_cast<int>(n % modulus); }

  [[nodiscard]] Position position() const {
    return {part(320) - 160, Body{n / 320}.part(200) - 100, 0};
  }
  [[nodiscard]] Velocity velocity() const {
    return {part(7) - 2.5F, part(5) - 2.5F, part(3) - 2.5F};
  }
  [[nodiscard]] Position2d position2d() const { return {position().x, position().y}; }
  [[nodiscard]] Velocity2d velocity2d() const { return {velocity().x, velocity().y}; }
  [[nodiscard]] Timer timer() const { return {n % 10, 0, n + 1}; }
  [[nodiscard]] Health health() const { return {0, 20 + whole(50), 0}; }
  [[nodiscard]] Damage damage() const { return {whole(9), whole(5)}; }
  [[nodiscard]] bool moves() const { return n % 4 != 3; }
  [[nodiscard]] bool steers() const { return n % 4 < 2; }
  [[nodiscard]] bool fights() const { return n % 4 != 0; }
  [[nodiscard]] std::uint32_t target(std::uint32_t count) const {
    return shuffle(shuffle(n + 1)) % count;
  }
};

/// Calls visit(n) for a hundredth of the numbers below `count`, at random, and others in each tick.
template <class Visit>
void pick_few(std::uint32_t tick, std::uint32_t count, Visit visit) {
  std::uint32_t luck = (tick + 1) * 2'654'435'761U;
  for (std::uint32_t pick = 0; pick < count / 100; ++pick) {
    luck = shuffle(luck);
    visit(static_cast<std::uint32_t>((std::uint64_t{luck} * count) >> 32U));
  }
}

inline constexpr auto advance = [](Position& position, const Velocity& velocity) {
  position.x += velocity.x * kDt;
  position.y += velocity.y * kDt;
  position.z += velocity.z * kDt;
};

inline constexpr auto advance2d = [](Position2d& position, const Velocity2d& velocity) {
  position.x += velocity.x * kDt;
  position.y += velocity.y * kDt;
};

inline constexpr auto count_time = [](Timer& timer) {
  timer.ticks += 1;
  timer.seconds += kDt;
};

inline constexpr auto steer = [](const Position& position, Velocity& velocity, Timer& timer) {
  if (timer.ticks % 10 != 0) return;
  timer.luck = shuffle(timer.luck);
  const auto push = static_cast<float>(timer.luck % 9);
  velocity.x = position.x > position.y ? -push : push;
  velocity.y = static_cast<float>((timer.luck >> 8U) % 17) - 8;
};

inline constexpr auto live = [](Health& health) {
  if (health.now > 0) {
    health.state = 1;
  } else if (health.state == 1) {
    health.state = 2;
  } else {
    health = {health.most, health.most, 0};
  }
};

inline constexpr auto hurt = [](Health& health, const Damage& damage) {
  if (health.now > 0 && damage.attack > damage.defence)
    health.now = std::max(health.now - (damage.attack - damage.defence), 0);
};

inline constexpr auto dress = [](Sprite& sprite, const Health& health) {
  sprite.glyph = static_cast<std::uint8_t>("_@x"[std::min(health.state, 2U)]);
};

inline void draw(Canvas& canvas, const Position& position, const Sprite& sprite) {
  const float x = position.x + 160;
  const float y = position.y + 100;
  if (!(x >= 0 && x < 320 && y >= 0 && y < 200)) return;
  std::uint8_t& cell = canvas.cells[(static_cast<int>(y) * 320) + static_cast<int>(x)];
  cell = std::max(cell, static_cast<std::uint8_t>(sprite.glyph));
}

}  // namespace rules
