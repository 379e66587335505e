// holm_bench [NAME...]: prints the rows of docs/performance.md. A name such as "kill" stands for
// all of "kill.cpp" and its like. The exit status is 1 if a target is missed or a result is wrong.
#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <iterator>
#include <span>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/bare_stream.hpp"

namespace {

using namespace holm::benchmarks;

struct Benchmark {
  std::string_view name;
  void (*run)(Report&);

  [[nodiscard]] bool is_called(std::string_view wanted) const {
    return wanted == name || wanted == name.substr(0, name.find('.'));
  }
};

constexpr auto kBenchmarks = std::to_array<Benchmark>({
    {"peers.systems", compare_systems},
    {"peers.mixed", compare_mixed},
    {"peers.move", compare_move},
    {"peers.seven", compare_seven},
    {"peers.structure", compare_structure},
    {"peers.archetypes", compare_archetypes},
    {"peers.lookup", compare_lookup},
    {"scaling.systems", scale_systems},
    {"scaling.plugins", scale_plugins},
    {"scaling.archetypes", scale_archetypes},
    {"scaling.entities", scale_entities},
    {"memory", measure_memory},
    {"empty", time_empty_system},
    {"emptied", time_emptied_archetypes},
    {"sparse", time_sparse_writes},
    {"strings", time_strings},
    {"rust", time_rust},
    {"python", time_python},
    {"hour", time_hour},
    {"kill.cpp", time_cpp_kills},
    {"kill.rust", time_rust_kills},
    {"kill.python", time_python_kills},
    {"saves", time_saves},
    {"swap", time_swaps},
    {"build", time_build},
    {"install", time_install},
    {"edit", time_editing},
    {"check", time_check},
});

int explain(std::string_view unknown) {
  absl::FPrintF(stderr, "holm_bench: no benchmark \"%s\"; name none for all, or some of:", unknown);
  for (const Benchmark& benchmark : kBenchmarks) absl::FPrintF(stderr, " %s", benchmark.name);
  absl::FPrintF(stderr, "\n");
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  // As in holm-kernel, and for both ends of the bare stream.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  if (argc == 3 && std::string_view(argv[1]) == BareStream::kEchoFlag) {
    BareStream::echo(argv[2]);
    return 0;
  }
  std::vector<Benchmark> chosen;
  for (const std::string_view name : std::span(argv, argc).subspan(1)) {
    const auto is_wanted = [&](const Benchmark& benchmark) { return benchmark.is_called(name); };
    if (std::ranges::none_of(kBenchmarks, is_wanted)) return explain(name);
    std::ranges::copy_if(kBenchmarks, std::back_inserter(chosen), is_wanted);
  }
  if (chosen.empty()) chosen.assign(kBenchmarks.begin(), kBenchmarks.end());

  Report report;
  bool all_right = true;
  for (const Benchmark& benchmark : chosen) {
    try {
      benchmark.run(report);
    } catch (const std::exception& error) {
      absl::FPrintF(stderr, "holm_bench: %s: %s\n", benchmark.name, error.what());
      all_right = false;
    }
  }
  return all_right && report.all_met() ? 0 : 1;
}
