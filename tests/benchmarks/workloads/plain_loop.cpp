#include "tests/benchmarks/workloads/plain_loop.hpp"

#include <map>
#include <vector>

#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/benchmarks/workloads/rules.hpp"

namespace holm::benchmarks {
namespace {

using namespace rules;

/// A component that its entities lack is empty.
struct Table {
  std::vector<Position> positions;
  std::vector<Velocity> velocities;
  std::vector<Position2d> positions2d;
  std::vector<Velocity2d> velocities2d;
  std::vector<Timer> timers;
  std::vector<Health> healths;
  std::vector<Damage> damages;
  std::vector<Sprite> sprites;

  void add_mover(Body body) {
    positions.push_back(body.position());
    velocities.push_back(body.velocity());
  }

  void add_actor(Body body) {
    positions.push_back(body.position());
    sprites.emplace_back();
    if (body.moves()) velocities.push_back(body.velocity());
    if (body.steers()) timers.push_back(body.timer());
    if (body.fights()) healths.push_back(body.health());
    if (body.fights()) damages.push_back(body.damage());
  }

  void remove_last_mover() {
    positions.pop_back();
    velocities.pop_back();
  }
};

template <class Rule, class... Columns>
void for_rows(Rule rule, Columns&... columns) {
  const std::size_t rows = std::min({columns.size()...});
  [&](auto*... values) {
    for (std::size_t row = 0; row < rows; ++row) rule(values[row]...);
  }(columns.data()...);
}

class PlainLoop final : public Engine {
 public:
  explicit PlainLoop(const Workload& workload) : workload_(workload) {
    const std::map<std::string, Step> steps{
        {"move", &PlainLoop::move},        {"move2d", &PlainLoop::move2d},
        {"seven", &PlainLoop::seven},      {"structure", &PlainLoop::restructure},
        {"archetypes", &PlainLoop::move},  {"churn", &PlainLoop::churn},
        {"lookup", &PlainLoop::look_up},   {"sparse", &PlainLoop::write_few},
        {"counters", &PlainLoop::count_up}};
    step_ = steps.at(workload.name);
    populate();
  }

  double tick() override {
    const double seconds = seconds_of([&] { (this->*step_)(); });
    ++tick_;
    return seconds;
  }

  std::uint64_t checksum() override {
    std::uint64_t sum = sum_of_all(canvas_.cells);
    for (const Table& t : tables_) {
      sum += sum_of_all(t.positions, t.velocities, t.positions2d, t.velocities2d, t.timers,
                        t.healths, t.damages, t.sprites);
    }
    for (const std::vector<float>& counter : counters_) sum += sum_of_all(counter);
    return sum;
  }

 private:
  using Step = void (PlainLoop::*)();

  void populate() {
    const std::string& name = workload_.name;
    const std::uint32_t count = workload_.entities;
    if (name == "counters") counters_.assign(workload_.counters, std::vector<float>(count));
    if (name == "seven") tables_.resize(4);
    if (name == "archetypes" || name == "churn") tables_.resize(workload_.archetypes);
    if (name == "counters" || name == "structure") return;
    for (std::uint32_t n = 0; n < count; ++n) {
      Table& table = tables_[n % tables_.size()];
      if (name == "seven") {
        table.add_actor({n});
      } else if (name == "move2d") {
        table.positions2d.push_back(Body{n}.position2d());
        table.velocities2d.push_back(Body{n}.velocity2d());
      } else {
        table.add_mover({n});
      }
      if (name == "lookup") targets_.push_back(Body{n}.target(count));
    }
  }

  template <class Rule, class... Columns>
  void each(Rule rule, Columns Table::*... columns) {
    for (Table& table : tables_) for_rows(rule, table.*columns...);
  }

  void move() { each(advance, &Table::positions, &Table::velocities); }
  void move2d() { each(advance2d, &Table::positions2d, &Table::velocities2d); }

  void seven() {
    move();
    each(count_time, &Table::timers);
    each(steer, &Table::positions, &Table::velocities, &Table::timers);
    each(live, &Table::healths);
    each(hurt, &Table::healths, &Table::damages);
    each(dress, &Table::sprites, &Table::healths);
    canvas_ = {};
    each([&](const Position& p, const Sprite& s) { draw(canvas_, p, s); }, &Table::positions,
         &Table::sprites);
  }

  void restructure() {
    Table& table = tables_[0];
    const std::uint32_t phase = tick_ % 4;
    if (phase == 0) {
      for (std::uint32_t n = 0; n < workload_.entities; ++n) table.add_mover({n});
    }
    if (phase == 1) table.healths.resize(workload_.entities, Body{0}.health());
    if (phase == 2) table.healths.clear();
    if (phase == 3) table.positions.clear();
    if (phase == 3) table.velocities.clear();
  }

  void churn() {
    move();
    if (tick_ > 0) tables_[(tick_ - 1) % tables_.size()].remove_last_mover();
    tables_[tick_ % tables_.size()].add_mover({tick_});
  }

  void look_up() {
    const Position* positions = tables_[0].positions.data();
    for_rows([&](Velocity& velocity, std::uint32_t target) { velocity.x += positions[target].x; },
             tables_[0].velocities, targets_);
  }

  void write_few() {
    Position* positions = tables_[0].positions.data();
    pick_few(tick_, workload_.entities, [&](std::uint32_t n) { positions[n].x += 1; });
  }

  void count_up() {
    for (std::uint32_t system = 1; system <= workload_.systems_per_counter; ++system) {
      for (std::vector<float>& counter : counters_)
        for_rows([step = static_cast<float>(system)](float& n) { n += step; }, counter);
    }
  }

  Workload workload_;
  Step step_ = nullptr;
  std::uint32_t tick_ = 0;
  std::vector<Table> tables_{1};
  std::vector<std::uint32_t> targets_;
  std::vector<std::vector<float>> counters_;
  Canvas canvas_{};
};

}  // namespace

std::unique_ptr<Engine> plain_loop(const Workload& workload) {
  if (workload.name == "mixed") return plain_mixed_game(workload.entities);
  return std::make_unique<PlainLoop>(workload);
}

}  // namespace holm::benchmarks
