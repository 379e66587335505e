#include <future>

#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/embedded_game.hpp"
#include "tests/harness/game_spec.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::benchmarks {

void time_saves(Report& report) {
  constexpr std::uint64_t kEntities = 1U << 20U;
  constexpr int kRounds = 7;
  const harness::TemporaryFolder folder;
  const std::string path = folder.path("game.save");
  v1::GameSpec spec = harness::default_game();
  harness::add_plugin(spec, "cargo", "bench_scenarios", {"BODIES=" + std::to_string(kEntities)});
  const auto game = start(spec);
  spec.set_load(path);

  std::vector<double> holdups;
  std::vector<double> loads;
  for (int round = 0; round < kRounds; ++round) {
    game->tick();
    const std::string hash = game->status().hash();
    const auto written = std::make_shared<std::promise<absl::Status>>();
    holdups.push_back(seconds_of([&] {
      game->saver().save(path,
                         [written](const auto& result) { written->set_value(result.status()); });
    }));
    // It changes every entity while the file is being written, which the save must not show.
    game->tick();
    const absl::Status status = written->get_future().get();
    require(status.ok(), status.ToString());

    std::unique_ptr<kernel::Game> loaded;
    loads.push_back(seconds_of([&] { loaded = start(spec); }));
    const v1::GameStatus after = loaded->status();
    require(after.entities() == kEntities && after.hash() == hash, "the save is not the world");
  }
  report.add({"Saving 1 Mi entities of 64 bytes holds the game up", median(holdups), {}, 0.05});
  report.add({"Starting a game from that save", median(loads), {}, 1});
}

}  // namespace holm::benchmarks
