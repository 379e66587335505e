// From SIGKILL, once a run has written its whole column, to the end of the tick.
#include <chrono>
#include <csignal>
#include <future>
#include <thread>

#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/built_package.hpp"
#include "tests/benchmarks/harness/embedded_game.hpp"
#include "tests/benchmarks/harness/process_tree.hpp"
#include "tests/harness/temporary_folder.hpp"

namespace holm::benchmarks {
namespace {

struct Recovery {
  double seconds = 0;
  double spare_bytes = 0;
};

/// The plugin removes the file "pause" when it has done its work, and then sleeps.
double time_kill(kernel::Game& game, const harness::TemporaryFolder& folder) {
  using Clock = std::chrono::steady_clock;
  const auto pid = static_cast<pid_t>(game.status(/*with_hash=*/false).plugins(0).pid());
  require(pid > 0, "the plugin has no process");
  folder.write("pause");
  auto death = std::async(std::launch::async, [&] {
    while (folder.has("pause")) std::this_thread::sleep_for(std::chrono::microseconds(200));
    const Clock::time_point now = Clock::now();
    ::kill(pid, SIGKILL);
    return now;
  });
  game.tick();
  const Clock::time_point end = Clock::now();
  require(!std::filesystem::remove(folder.path("pause")), "the plugin did not wait to be killed");
  return std::chrono::duration<double>(end - death.get()).count();
}

Recovery recovery_of(const std::string& language, bool has_spare) {
  constexpr std::uint32_t kEntities = 100'000;
  constexpr int kKills = 11;
  const harness::TemporaryFolder folder;
  v1::GameSpec spec = game_of(language, "move", kEntities);
  spec.mutable_plugins(0)->add_environment("PAUSE=" + folder.path("pause"));
  if (!has_spare) spec.mutable_faults()->set_spare_memory_bytes(0);
  const auto game = start(std::move(spec));
  game->tick();
  if (has_spare) wait_between_frames(*game, kTimeBeforeSpares);
  wait_until_quiet(*game);

  // Now, since a spare that has taken over still has the variable.
  Processes spares = descendants();
  std::erase_if(spares, [](const std::string& each) { return !has_variable(each, "HOLM_SPARE"); });
  const double spare_bytes = memory_of(spares, "Anonymous:");
  require(has_spare || spares.empty(), "there is a spare where none is allowed");

  const Silence silence;
  Samples samples;
  for (int kill = 0; kill < kKills; ++kill) {
    samples.push_back(time_kill(*game, folder));
    wait_until_quiet(*game);
  }
  require_restarts(*game, kKills);
  require_moved(*game, kEntities);
  return {median(samples), spare_bytes};
}

void time_kills(Report& report, const std::string& language, const std::string& name,
                double target) {
  const Recovery with = recovery_of(language, true);
  const Recovery without = recovery_of(language, false);
  report.add({"From a kill to the finished rerun, " + name, with.seconds, {}, target});
  report.add({"With no spare process, " + name, without.seconds});
  report.add({.name = "The spare's private memory, " + name,
              .value = with.spare_bytes,
              .unit = Unit::kBytes});
}

}  // namespace

void time_cpp_kills(Report& report) { time_kills(report, "cpp", "C++", 0.005); }
void time_rust_kills(Report& report) { time_kills(report, "rust", "Rust", 0.005); }
void time_python_kills(Report& report) { time_kills(report, "python", "Python", 0.03); }

}  // namespace holm::benchmarks
