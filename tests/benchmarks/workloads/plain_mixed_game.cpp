#include <array>
#include <vector>

#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/benchmarks/workloads/mixed.hpp"
#include "tests/benchmarks/workloads/plain_loop.hpp"

namespace holm::benchmarks {
namespace {

using namespace rules;

/// An array of structs for each kind of entity. Creeps are found through a table of slots.
class PlainMixedGame final : public Engine {
 public:
  explicit PlainMixedGame(std::uint32_t towers) {
    for (std::uint32_t n = 0; n < towers; ++n)
      towers_.push_back({tower_position(n), tower_timer(n), {}, kTowerSprite});
  }

  double tick() override {
    return seconds_of([&] {
      spawn_creeps();
      move();
      attack();
      land_shots();
      remove_dead();
      draw_all();
    });
  }

  std::uint64_t checksum() override {
    std::uint64_t sum = sum_of_all(towers_, canvas_.cells);
    const auto add = [&](const auto&... values) { sum += sum_of_all(std::array{values}...); };
    for (const Creep& c : creeps_) add(c.position, c.velocity, c.health, c.weapon, c.sprite);
    for (const Missile& m : shots_) add(m.position, m.velocity, m.shot, kShotSprite);
    return sum;
  }

 private:
  struct Handle {
    std::uint32_t slot, generation;
  };
  struct Slot {
    std::uint32_t row, generation;
  };
  struct Tower {
    Position position;
    Timer timer;
    Score score;
    Sprite sprite;
  };
  struct Creep {
    Position position;
    Velocity velocity;
    Health health;
    Weapon weapon;
    Sprite sprite;
    std::uint32_t tower, slot;
  };
  struct Missile {
    Position position;
    Velocity velocity;
    Shot shot;
    Handle target;
  };

  Creep* find(Handle handle) {
    const Slot slot = slots_[handle.slot];
    return slot.generation == handle.generation ? &creeps_[slot.row] : nullptr;
  }

  void spawn_creeps() {
    for (std::uint32_t n = 0; n < towers_.size(); ++n) {
      const std::optional<NewCreep> creep = attract(towers_[n].position, towers_[n].timer);
      if (!creep) continue;
      if (free_slots_.empty()) {
        free_slots_.push_back(slots_.size());
        slots_.emplace_back();
      }
      const std::uint32_t slot = free_slots_.back();
      free_slots_.pop_back();
      slots_[slot].row = creeps_.size();
      creeps_.push_back({creep->position, {}, creep->health, creep->weapon, {}, n, slot});
    }
  }

  // Shots first, since they pursue where the creeps were.
  void move() {
    for (Missile& shot : shots_) {
      if (const Creep* target = find(shot.target))
        pursue(shot.velocity, shot.position, target->position);
      advance(shot.position, shot.velocity);
    }
    for (Creep& creep : creeps_) {
      pursue(creep.velocity, creep.position, towers_[creep.tower].position);
      advance(creep.position, creep.velocity);
    }
  }

  void attack() {
    for (Creep& creep : creeps_) {
      if (!fires(creep.weapon)) continue;
      const Handle handle{creep.slot, slots_[creep.slot].generation};
      shots_.push_back({towers_[creep.tower].position, {}, {creep.weapon.range}, handle});
    }
  }

  void land_shots() {
    for (std::size_t row = shots_.size(); row-- > 0;) {
      if (!lands(shots_[row].shot)) continue;
      if (Creep* target = find(shots_[row].target)) target->health.now -= kShotPower;
      shots_[row] = shots_.back();
      shots_.pop_back();
    }
  }

  void remove_dead() {
    for (std::size_t row = creeps_.size(); row-- > 0;) {
      Creep& creep = creeps_[row];
      if (creep.health.now > 0) continue;
      towers_[creep.tower].score.points += creep.health.most;
      ++slots_[creep.slot].generation;
      free_slots_.push_back(creep.slot);
      creep = creeps_.back();
      slots_[creep.slot].row = row;
      creeps_.pop_back();
    }
  }

  void draw_all() {
    canvas_ = {};
    for (const Tower& tower : towers_) draw(canvas_, tower.position, tower.sprite);
    for (const Missile& shot : shots_) draw(canvas_, shot.position, kShotSprite);
    for (Creep& creep : creeps_) {
      show_health(creep.sprite, creep.health);
      draw(canvas_, creep.position, creep.sprite);
    }
  }

  std::vector<Tower> towers_;
  std::vector<Creep> creeps_;
  std::vector<Missile> shots_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_slots_;
  Canvas canvas_{};
};

}  // namespace

std::unique_ptr<Engine> plain_mixed_game(std::uint32_t towers) {
  return std::make_unique<PlainMixedGame>(towers);
}

}  // namespace holm::benchmarks
