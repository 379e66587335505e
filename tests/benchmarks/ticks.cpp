// Ticks take turns with a baseline. Game::tick returns only when the private copy is up to date.
#include <chrono>

#include "tests/benchmarks/bare_stream.hpp"
#include "tests/benchmarks/embedded_game.hpp"
#include "tests/benchmarks/plain_loop.hpp"
#include "tests/benchmarks/trials.hpp"
#include "tests/harness/game_spec.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::benchmarks {
namespace {

using kernel::Game;

std::unique_ptr<Game> start(const std::string& package, const std::vector<std::string>& environment,
                            bool rollback = true) {
  v1::GameSpec spec = harness::default_game();
  spec.mutable_faults()->set_no_rollback(!rollback);
  harness::add_plugin(spec, package, package == "motion" ? "bench_motion" : "bench_trials",
                      environment);
  return benchmarks::start(std::move(spec));
}

}  // namespace

std::vector<Result> time_empty_system() {
  constexpr int kRounds = 200;
  constexpr int kCalls = 100;
  const harness::TemporaryFolder folder;
  BareStream bare;
  auto game = start("empty", {"FOLDER=" + folder.path()});
  const auto medians =
      interleaved({[&] { bare.round_trip(); }, [&] { game->tick(); }}, kRounds, kCalls);

  require_restarts(*game, 0);
  game.reset();
  require(folder.read("runs") == std::to_string(kRounds * kCalls), "the empty system missed runs");
  return {{"empty system / bare round trip", medians[1], 1.5, medians[0]}};
}

std::vector<Result> time_motion() {
  constexpr std::size_t kBodies = 1U << 20U;
  const std::vector<std::string> environment{"BODIES=" + std::to_string(kBodies)};
  PlainLoop plain(kBodies);
  const auto unguarded = start("motion", environment, false);
  const auto guarded = start("motion", environment);
  const auto medians = interleaved(
      {[&] { plain.tick(); }, [&] { unguarded->tick(); }, [&] { guarded->tick(); }}, 40, 20);

  for (Game* game : {unguarded.get(), guarded.get()}) {
    require_restarts(*game, 0);
    require_positions(*game, "motion.Position", plain);
  }
  return {{"1 Mi entities, no rollback / plain loop", medians[1], 1.5, medians[0]},
          {"1 Mi entities, rollback / plain loop", medians[2], 2.5, medians[0]}};
}

std::vector<Result> time_emptied_archetypes() {
  const auto fresh = start("archetypes", {});
  const auto used = start("archetypes", {"CHURN=1"});
  used->tick();
  require(used->world().tables().size() == 4096, "the tables were not made");
  used->tick();
  require(used->status().entities() == 0, "the tables were not emptied");
  const auto medians = interleaved({[&] { fresh->tick(); }, [&] { used->tick(); }}, 100, 100);

  require_restarts(*fresh, 0);
  require_restarts(*used, 0);
  return {{"4,096 emptied archetypes / new world", medians[1], 1.5, medians[0]}};
}

std::vector<Result> time_recovery() {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kBodies = 100'000;
  constexpr int kKills = 51;
  const Silence silence;
  const harness::TemporaryFolder folder;
  PlainLoop plain(kBodies);
  const auto game =
      start("fragile", {"BODIES=" + std::to_string(kBodies), "FOLDER=" + folder.path()});

  std::vector<double> samples;
  for (int kill = 0; kill < kKills; ++kill) {
    folder.write("doom");
    game->tick();
    const Clock::time_point end = Clock::now();
    // The steady clock is the same in every process.
    const Clock::time_point death{Clock::duration(std::stoll(folder.read("death")))};
    samples.push_back(std::chrono::duration<double>(end - death).count());
    plain.tick();
  }

  require_restarts(*game, kKills);
  require_positions(*game, "fragile.Position", plain);
  return {{"from a kill to the finished rerun", median(samples), 0.05}};
}

}  // namespace holm::benchmarks
