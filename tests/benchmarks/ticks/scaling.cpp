// How time and memory grow with the game.
#include <array>

#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/engine.hpp"
#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/benchmarks/harness/process_tree.hpp"
#include "tests/benchmarks/workloads/plain_loop.hpp"

namespace holm::benchmarks {
namespace {

// All four take turns, since the machine's speed drifts by more than the difference.
void scale(Report& report, const std::string& name, const Workload& small, const Workload& large) {
  const std::array engines{holm_engine(small), holm_engine(large), plain_loop(small),
                           plain_loop(large)};
  std::vector<Sampler> samplers;
  samplers.reserve(engines.size());
  for (const auto& engine : engines) samplers.emplace_back([&] { return engine->tick(); });
  const std::vector<double> times = medians_of(samplers, {8, 10});
  require(engines[0]->checksum() == engines[2]->checksum() &&
              engines[1]->checksum() == engines[3]->checksum(),
          name + ": the result differs from the plain loop's");
  report.add_growth({name, times[0], times[1], times[2], times[3]});
}

/// Pages that several processes map count once.
double memory_for(std::uint32_t entities) {
  // What the start took is given back by then.
  constexpr int kTicks = 70;
  const auto holm = holm_engine({.name = "move", .entities = entities});
  for (int tick = 0; tick < kTicks; ++tick) holm->tick();
  return memory_of({"self"}, "Pss:") + memory_of(descendants(), "Pss:");
}

}  // namespace

void scale_systems(Report& report) {
  scale(report, "Systems: 100 to 1,000, in 20 plugins", {"counters", 10'000, 20},
        {.name = "counters", .entities = 10'000, .plugins = 20, .systems_per_counter = 50});
}

void scale_plugins(Report& report) {
  scale(report, "Plugins: 20 to 200, with five systems each", {"counters", 10'000, 20},
        {.name = "counters", .entities = 10'000, .plugins = 200, .counters = 200});
}

void scale_archetypes(Report& report) {
  for (const auto& [name, workload] :
       {std::pair{"Archetypes: 1,000 to 10,000, of 100 entities each", "archetypes"},
        std::pair{"Archetypes, with a spawn and a despawn in every tick", "churn"}}) {
    scale(report, name, {.name = workload, .entities = 100'000, .archetypes = 1000},
          {.name = workload, .entities = 1'000'000, .archetypes = 10'000});
  }
}

void scale_entities(Report& report) {
  scale(report, "Entities: 1 Mi to 10 Mi, in Move", {"move", kMi}, {"move", 10 * kMi});
}

void measure_memory(Report& report) {
  const double fixed = memory_for(1);
  for (const std::uint32_t mebis : {1, 10}) {
    report.add({.name = "Memory for an entity of 24 bytes, among " + std::to_string(mebis) + " Mi",
                .value = (memory_for(mebis * kMi) - fixed) / (mebis * kMi),
                .target = (2.2 * 24) + 32,
                .unit = Unit::kBytes});
  }
}

}  // namespace holm::benchmarks
