// How long a separate kernel, ticking in real time, says that it stood still for a swap.
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/built_package.hpp"
#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/benchmarks/workloads/rules.hpp"
#include "tests/harness/game_spec.hpp"
#include "tests/harness/kernel.hpp"
#include "tests/harness/snapshot.hpp"

namespace holm::benchmarks {
namespace {

constexpr std::size_t kSwappedBodies = 1U << 20U;

v1::GameSpec paced_game(const std::string& language) {
  v1::GameSpec game = game_of(language, "move", kSwappedBodies);
  game.set_paced(true);
  return game;
}

v1::SwapReply swap(harness::Kernel& kernel, const v1::GameSpec& game) {
  // Resuming changes nothing and tells the tick. A status would hash the whole world.
  const std::uint64_t settled = kernel.control().resume() + 5;
  kernel.wait_until([&] { return kernel.control().resume() >= settled; }, "the game ticks");
  v1::SwapReply reply = kernel.control().swap(game);
  require(reply.swapped_size() == 1, "the plugin was not swapped");
  return reply;
}

double time_plain_swap(const std::string& language) {
  constexpr int kSwaps = 7;
  v1::GameSpec game = paced_game(language);
  harness::Kernel kernel(game);
  std::vector<double> samples;
  for (int i = 0; i < kSwaps; ++i) {
    game.mutable_plugins(0)->add_environment("BUILD=" + std::to_string(i));
    samples.push_back(swap(kernel, game).pause_seconds());
  }
  const harness::Ending ending = kernel.stop();
  require(ending.plugin("bench").swaps() == kSwaps && ending.status().entities() == kSwappedBodies,
          "the swaps did not keep the world");
  return median(samples);
}

/// The Velocity of plugins/migrated.cpp.
struct MigratedVelocity {
  double x;
  float drag, z, y;
};

double time_migration() {
  constexpr int kGames = 5;
  std::vector<double> samples;
  for (int i = 0; i < kGames; ++i) {
    v1::GameSpec game = paced_game("cpp");
    game.set_return_world(i == 0);
    harness::Kernel kernel(game);
    game.mutable_plugins(0)->set_command(0, harness::plugin_path("bench_migrated"));
    const v1::SwapReply reply = swap(kernel, game);
    require(reply.migrated_size() == 1, "nothing was migrated");
    samples.push_back(reply.pause_seconds());
    if (i > 0) continue;

    const auto all = harness::values<MigratedVelocity>(kernel.stop().world(), "bench.Velocity");
    require(all.size() == kSwappedBodies, "rows were lost");
    for (std::uint32_t row = 0; row < kSwappedBodies; ++row) {
      const auto [x, y, z] = rules::Body{row}.velocity();
      require(all[row].x == x && all[row].y == y && all[row].z == z && all[row].drag == 0.25F,
              "a row was migrated wrongly");
    }
  }
  return median(samples);
}

}  // namespace

void time_swaps(Report& report) {
  report.add({"The pause for a swap, C++", time_plain_swap("cpp"), {}, 0.016});
  report.add({"The pause for a swap, Rust", time_plain_swap("rust"), {}, 0.016});
  report.add({"The pause for a swap, Python", time_plain_swap("python"), {}, 0.016});
  report.add({"The pause for a swap in which 1 Mi rows migrate", time_migration(), {}, 0.1});
}

}  // namespace holm::benchmarks
