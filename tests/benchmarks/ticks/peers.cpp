// Holm against Bevy, flecs and the plain loop.
#include <algorithm>
#include <limits>
#include <thread>

#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/engine.hpp"
#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/benchmarks/workloads/plain_loop.hpp"

namespace holm::benchmarks {
namespace {

/// What comes before each tick.
enum class Before : std::uint8_t { kNothing, kEviction, kSleep };

struct Method {
  Turns turns;
  Before before = Before::kNothing;
  /// Ticks that do not count.
  int warm_up = 3;
  /// Each peer plays both on one thread and on all cores, and its better time counts.
  bool peers_use_all_cores = false;
};

constexpr Method kBrief{.turns = {20, 10}};
constexpr Method kLong{.turns = {6, 5}};
constexpr Method kCold{.turns = {6, 2}, .before = Before::kEviction};

struct Participant {
  std::string name;
  double Comparison::* column;
  std::unique_ptr<Engine> engine;
};

double tick_after(Before before, Engine& engine) {
  if (before == Before::kSleep) engine.wait(std::chrono::milliseconds(16));
  if (before == Before::kEviction) {
    static std::vector<std::uint64_t> other((std::size_t{128} << 20U) / sizeof(std::uint64_t));
    for (std::uint64_t& word : other) ++word;
  }
  return engine.tick();
}

/// The plain loop is the last.
std::vector<Participant> participants_of(Workload workload, const Method& method) {
  std::vector<Participant> all;
  all.push_back({"Holm", &Comparison::holm, holm_engine(workload)});
  for (const unsigned threads : {1U, std::thread::hardware_concurrency()}) {
    workload.threads = threads;
    all.push_back({"Bevy", &Comparison::bevy, peer_engine("bevy", workload)});
    all.push_back({"flecs", &Comparison::flecs, peer_engine("flecs", workload)});
    if (!method.peers_use_all_cores) break;
  }
  all.push_back({"the plain loop", &Comparison::plain, plain_loop(workload)});
  return all;
}

void require_same_worlds(const std::vector<Participant>& all) {
  const std::uint64_t expected = all.back().engine->checksum();
  for (const Participant& each : all)
    require(each.engine->checksum() == expected, each.name + " differs from the plain loop");
}

/// A workload whose ticks form a cycle has a name for each.
void compare(Report& report, const std::vector<std::string>& names, const Workload& workload,
             const Method& method, const Targets& targets = {}) {
  const std::vector<Participant> all = participants_of(workload, method);
  std::vector<Sampler> samplers;
  samplers.reserve(all.size());
  for (const Participant& each : all)
    samplers.emplace_back([&] { return tick_after(method.before, *each.engine); });

  for (int tick = 0; tick < method.warm_up; ++tick) {
    for (const Participant& each : all) each.engine->tick();
    if (names.size() > 1) require_same_worlds(all);
  }
  if (method.before == Before::kSleep) {
    for (const Participant& each : all) each.engine->settle();
  }
  const std::vector<Samples> samples = take_turns(samplers, method.turns);
  require_same_worlds(all);

  for (std::size_t phase = 0; phase < names.size(); ++phase) {
    constexpr double kNone = std::numeric_limits<double>::infinity();
    Comparison row{names[phase], kNone, kNone, kNone, kNone, targets};
    for (std::size_t n = 0; n < all.size(); ++n) {
      Samples own;
      for (std::size_t tick = phase; tick < samples[n].size(); tick += names.size())
        own.push_back(samples[n][tick]);
      row.*all[n].column = std::min(row.*all[n].column, median(own));
    }
    report.add_comparison(row);
  }
}

void compare_on_all_cores(Report& report, const std::string& name, Workload workload, Method method,
                          const Targets& targets = {}) {
  workload.threads = std::thread::hardware_concurrency();
  method.peers_use_all_cores = true;
  compare(report, {name + ", on both cores"}, workload, method, targets);
}

}  // namespace

void compare_systems(Report& report) {
  constexpr Method kPaced{.turns = {4, 15}, .before = Before::kSleep, .peers_use_all_cores = true};
  compare(report, {"100 systems in 20 plugins, at 60 Hz"}, {"counters", 10'000, 20}, kPaced,
          {.peer = 2.5});
  compare(report, {"100 systems in one plugin, at 60 Hz"}, {"counters", 10'000, 1}, kPaced,
          {.peer = 1.3});
}

void compare_mixed(Report& report) {
  // By then as many creeps die as come.
  constexpr int kWarmUp = 400;
  compare(report, {"A mixed game in ten plugins, at 60 Hz"}, {"mixed", 1000, 10},
          {.turns = {4, 15}, .before = Before::kSleep, .warm_up = kWarmUp});
}

void compare_move(Report& report) {
  for (const auto& [name, workload] :
       {std::pair{"Move", "move"}, std::pair{"Move with 8-byte components", "move2d"}}) {
    compare(report, {name}, {workload}, kBrief, {.peer = 1, .plain = 1.35});
    compare_on_all_cores(report, name, {workload}, kBrief, {.peer = 1.3});
  }
  compare(report, {"Move, cold"}, {"move"}, kCold);
  compare(report, {"Move, no rollback"}, {.name = "move", .rollback = false}, kBrief,
          {.peer = 1.3, .plain = 1.5});
}

void compare_seven(Report& report) {
  const Workload seven{.name = "seven", .plugins = 3};
  compare(report, {"Seven systems in three plugins"}, seven, kLong, {.peer = 1.5});
  compare_on_all_cores(report, "Seven systems", seven, kLong);
}

void compare_structure(Report& report) {
  compare(report, {"Spawn", "Add a component", "Remove it", "Despawn"}, {"structure"},
          {.turns = {20, 1}, .warm_up = 4}, {.peer = 1});
}

void compare_archetypes(Report& report) {
  compare(report, {"1,000 archetypes of 100, no rollback"},
          {.name = "archetypes", .entities = 100'000, .rollback = false}, kBrief, {.peer = 2});
}

void compare_lookup(Report& report) {
  compare(report, {"Look-up by id, no rollback"}, {.name = "lookup", .rollback = false},
          {.turns = {5, 3}, .warm_up = 1}, {.peer = 2});
}

}  // namespace holm::benchmarks
