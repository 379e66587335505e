// What the kernel adds to a run. Game::tick returns only when the private copy is up to date.
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/bare_stream.hpp"
#include "tests/benchmarks/harness/embedded_game.hpp"
#include "tests/benchmarks/workloads/plain_loop.hpp"
#include "tests/harness/game_spec.hpp"
#include "tests/harness/snapshot.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::benchmarks {
namespace {

std::unique_ptr<kernel::Game> start_scenario(const std::string& package,
                                             const std::vector<std::string>& environment) {
  v1::GameSpec spec = harness::default_game();
  harness::add_plugin(spec, package, "bench_scenarios", environment);
  return start(std::move(spec));
}

}  // namespace

void time_empty_system(Report& report) {
  constexpr Turns kTurns{200, 100};
  const harness::TemporaryFolder folder;
  BareStream bare;
  auto game = start_scenario("empty", {"RUNS=" + folder.path("runs")});
  const auto times = medians_of({ticks_of(*game), timed([&] { bare.round_trip(); })}, kTurns);

  require_restarts(*game, 0);
  game.reset();
  require(folder.read("runs") == std::to_string(kTurns.rounds * kTurns.calls),
          "the empty system missed runs");
  report.add({"A tick of one empty system, against a bare round trip", times[0], times[1], 1.5});
}

void time_emptied_archetypes(Report& report) {
  const auto fresh = start_scenario("archetypes", {});
  const auto used = start_scenario("archetypes", {"FILL=1"});
  used->tick();
  require(used->world().tables().size() == 4096, "the tables were not made");
  used->tick();
  require(used->status().entities() == 0, "the tables were not emptied");
  const auto times = medians_of({ticks_of(*used), ticks_of(*fresh)}, {100, 100});

  require_restarts(*fresh, 0);
  require_restarts(*used, 0);
  report.add({"A tick after 4,096 archetypes are made and emptied, against a new world's", times[0],
              times[1], 1.5});
}

void time_sparse_writes(Report& report) {
  const auto with = holm_engine({.name = "sparse"});
  const auto without = holm_engine({.name = "sparse", .rollback = false});
  const auto plain = plain_loop({.name = "sparse"});
  const auto times = medians_of({[&] { return with->tick(); }, [&] { return without->tick(); },
                                 [&] { return plain->tick(); }},
                                {20, 20});
  require(with->checksum() == plain->checksum() && without->checksum() == plain->checksum(),
          "the result differs from the plain loop's");
  report.add(
      {"Writing 1% of 1 Mi rows by id, against `rollback = false`", times[0], times[1], 1.5});
}

// Two plugins make the same strings, and only one stores them, so the difference is the kernel's
// work. It is of means, since only some ticks collect the old strings.
void time_strings(Report& report) {
  constexpr std::uint64_t kLabels = 100'000;
  const std::string count = "BODIES=" + std::to_string(kLabels);
  const auto storing = start_scenario("labels", {count, "STORE=1"});
  const auto making = start_scenario("labels", {count});
  const auto samples = take_turns({ticks_of(*storing), ticks_of(*making)}, {6, 10});

  require_restarts(*storing, 0);
  require_restarts(*making, 0);
  const v1::Snapshot world = world_of(*storing);
  std::uint64_t number = (storing->ticks() - 1) * kLabels;
  for (const layout::Handle label : harness::values<layout::Handle>(world, "labels.Label"))
    require(std::stoull(harness::text(world, label)) == number++, "a label has the wrong text");
  require(number == storing->ticks() * kLabels, "labels were lost");
  report.add({.name = "Committing a new string of 24 bytes",
              .value = (mean(samples[0]) - mean(samples[1])) / kLabels,
              .target = 0.3e-6});
  report.add({"Making it, in the plugin", mean(samples[1]) / kLabels});
}

}  // namespace holm::benchmarks
