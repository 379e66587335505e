// The same plugin in each language.
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/built_package.hpp"
#include "tests/benchmarks/harness/embedded_game.hpp"
#include "tests/benchmarks/harness/engine.hpp"
#include "tests/harness/snapshot.hpp"

namespace holm::benchmarks {
namespace {

std::unique_ptr<kernel::Game> start_moving(const std::string& language, bool rollback) {
  v1::GameSpec spec = game_of(language, "move", kMi);
  spec.mutable_faults()->set_no_rollback(!rollback);
  return start(std::move(spec));
}

}  // namespace

void time_rust(Report& report) {
  {
    const auto rust = start(game_of("rust", "nothing", 0));
    const auto cpp = start(game_of("cpp", "nothing", 0));
    const auto times = medians_of({ticks_of(*rust), ticks_of(*cpp)}, {200, 100});
    for (kernel::Game* game : {rust.get(), cpp.get()}) require_restarts(*game, 0);
    report.add({"An empty system in Rust, against C++", times[0], times[1], 1.5});
  }
  // The private copy would add the same to both times, and so flatter their ratio.
  const auto rust = start_moving("rust", false);
  const auto cpp = start_moving("cpp", false);
  const auto times = medians_of({ticks_of(*rust), ticks_of(*cpp)}, {20, 20});
  for (kernel::Game* game : {rust.get(), cpp.get()}) {
    require_restarts(*game, 0);
    require_moved(*game, kMi);
  }
  report.add({"Move in Rust, against C++", times[0], times[1], 1.15});
}

void time_python(Report& report) {
  // It times the expression itself, so the baseline has no part of a tick in it.
  const auto alone = start(game_of("python", "private", kMi));
  const ecs::TypeId baseline = *alone->world().registry().find("bench.Baseline");
  const auto expression = [&] {
    alone->tick();
    return harness::resource<double>(world_of(*alone, {&baseline, 1}), "bench.Baseline");
  };
  const auto with = start_moving("python", true);
  const auto without = start_moving("python", false);
  const auto times = medians_of({ticks_of(*with), ticks_of(*without), expression}, {15, 10});
  require_restarts(*alone, 0);
  for (kernel::Game* game : {with.get(), without.get()}) {
    require_restarts(*game, 0);
    require_moved(*game, kMi);
  }
  report.add({"Move in Python, against NumPy alone", times[0], times[2], 1.3});
  report.add({"Move in Python, no rollback, against NumPy alone", times[1], times[2], 1.3});
}

}  // namespace holm::benchmarks
