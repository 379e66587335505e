#include "absl/strings/str_cat.h"
#include "tests/benchmarks/harness/embedded_game.hpp"
#include "tests/benchmarks/harness/engine.hpp"
#include "tests/harness/game_spec.hpp"

namespace holm::benchmarks {
namespace {

v1::GameSpec spec_of(const Workload& workload) {
  const bool has_own_program = workload.name == "counters" || workload.name == "mixed";
  const std::string program = "bench_" + (has_own_program ? workload.name : "workloads");
  const std::vector<std::string> environment{
      absl::StrCat("WORKLOAD=", workload.name),
      absl::StrCat("ENTITIES=", workload.entities),
      absl::StrCat("THREADS=", workload.threads),
      absl::StrCat("ARCHETYPES=", workload.archetypes),
      absl::StrCat("COUNTERS=", workload.counters / workload.plugins),
      absl::StrCat("SYSTEMS=", workload.systems_per_counter)};
  v1::GameSpec spec = harness::default_game();
  spec.mutable_faults()->set_no_rollback(!workload.rollback);
  for (std::uint32_t n = 0; n < workload.plugins; ++n) {
    harness::add_plugin(spec, absl::StrCat("p", n), n == 0 ? program + "_first" : program,
                        environment);
  }
  return spec;
}

class HolmEngine final : public Engine {
 public:
  explicit HolmEngine(const Workload& workload) : game_(start(spec_of(workload))) {}

  double tick() override { return timed_tick(*game_); }

  std::uint64_t checksum() override {
    require_restarts(*game_, 0);
    return checksum_of(*game_);
  }

  void wait(std::chrono::nanoseconds time) override { wait_between_frames(*game_, time); }

  void settle() override {
    wait(kTimeBeforeSpares);
    wait_until_quiet(*game_);
  }

 private:
  std::unique_ptr<kernel::Game> game_;
};

}  // namespace

std::unique_ptr<Engine> holm_engine(const Workload& workload) {
  return std::make_unique<HolmEngine>(workload);
}

}  // namespace holm::benchmarks
