// The same plugin in each language. Their ticks take turns.
#include <chrono>
#include <csignal>
#include <future>
#include <thread>

#include "tests/benchmarks/built_package.hpp"
#include "tests/benchmarks/embedded_game.hpp"
#include "tests/benchmarks/trials.hpp"
#include "tests/harness/snapshot.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::benchmarks {
namespace {

using kernel::Game;

constexpr std::size_t kBodies = 1U << 20U;

void require_moved(Game& game, std::size_t bodies, std::uint64_t restarts) {
  PlainLoop plain(bodies);
  for (std::uint64_t tick = 0; tick < game.ticks(); ++tick) plain.tick();
  require_restarts(game, restarts);
  require_positions(game, "bench.Position", plain);
}

// The private copy would add the same to both times, and so flatter their ratio.
std::unique_ptr<Game> start_unguarded(const std::string& language) {
  v1::GameSpec spec = game_of(language, "move", kBodies);
  spec.mutable_faults()->set_no_rollback(true);
  return start(std::move(spec));
}

double time_rerun(const std::string& language) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kFewBodies = 100'000;
  constexpr int kKills = 21;
  const harness::TemporaryFolder folder;
  v1::GameSpec spec = game_of(language, "move", kFewBodies);
  spec.mutable_plugins(0)->add_environment("DOOM=" + folder.path("doom"));
  const auto game = start(std::move(spec));

  const Silence silence;
  std::vector<double> samples;
  for (int kill = 0; kill < kKills; ++kill) {
    const auto pid = static_cast<pid_t>(game->status().plugins(0).pid());
    require(pid > 0, "the plugin has no process");
    folder.write("doom");
    auto death = std::async(std::launch::async, [&] {
      while (folder.has("doom")) std::this_thread::sleep_for(std::chrono::microseconds(200));
      const Clock::time_point now = Clock::now();
      ::kill(pid, SIGKILL);
      return now;
    });
    game->tick();
    const Clock::time_point end = Clock::now();
    require(!std::filesystem::remove(folder.path("doom")), "the plugin did not wait to be killed");
    samples.push_back(std::chrono::duration<double>(end - death.get()).count());
  }
  require_moved(*game, kFewBodies, kKills);
  return median(samples);
}

}  // namespace

std::vector<Result> time_rust() {
  std::vector<Result> results;
  {
    const auto cpp = start(game_of("cpp", "nothing", 0));
    const auto rust = start(game_of("rust", "nothing", 0));
    const auto medians = interleaved({[&] { cpp->tick(); }, [&] { rust->tick(); }}, 200, 100);
    require_restarts(*cpp, 0);
    require_restarts(*rust, 0);
    results.push_back({"empty system, Rust / C++", medians[1], 1.5, medians[0]});
  }
  {
    const auto cpp = start_unguarded("cpp");
    const auto rust = start_unguarded("rust");
    const auto medians = interleaved({[&] { cpp->tick(); }, [&] { rust->tick(); }}, 40, 20);
    require_moved(*cpp, kBodies, 0);
    require_moved(*rust, kBodies, 0);
    results.push_back({"1 Mi entities, Rust / C++", medians[1], 1.15, medians[0]});
  }
  results.push_back({"from a kill to the finished rerun, Rust", time_rerun("rust"), 0.05});
  return results;
}

std::vector<Result> time_python() {
  std::vector<Result> results;
  {
    // It times the expression itself, so the baseline has no part of a tick in it.
    const auto alone = start(game_of("python", "private", kBodies));
    const ecs::TypeId baseline = *alone->world().registry().find("bench.Baseline");
    std::vector<double> expressions;
    const auto evaluate = [&] {
      alone->tick();
      expressions.push_back(
          harness::resource<double>(world_of(*alone, {&baseline, 1}), "bench.Baseline"));
    };
    const auto unguarded = start_unguarded("python");
    const auto guarded = start(game_of("python", "move", kBodies));
    const auto medians =
        interleaved({evaluate, [&] { unguarded->tick(); }, [&] { guarded->tick(); }}, 40, 10);
    require_restarts(*alone, 0);
    require_moved(*unguarded, kBodies, 0);
    require_moved(*guarded, kBodies, 0);
    results.push_back(
        {"1 Mi entities, Python, no rollback / NumPy", medians[1], 1.3, median(expressions)});
    results.push_back(
        {"1 Mi entities, Python, rollback / NumPy", medians[2], 1.3, median(expressions)});
  }
  results.push_back({"from a kill to the finished rerun, Python", time_rerun("python"), 0.4});
  return results;
}

}  // namespace holm::benchmarks
