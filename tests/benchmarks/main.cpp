// holm_bench [NAME...]: measures the speed targets of docs/performance.md. Its exit status is 1 if
// one is missed or a result is wrong.
#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <span>
#include <string_view>

#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "tests/benchmarks/bare_stream.hpp"
#include "tests/benchmarks/trials.hpp"

namespace {

using namespace holm::benchmarks;

struct Trial {
  std::string_view name;
  std::vector<Result> (*run)();
};

constexpr auto kTrials = std::to_array<Trial>({
    {"empty", time_empty_system},
    {"motion", time_motion},
    {"archetypes", time_emptied_archetypes},
    {"kill", time_recovery},
    {"saves", time_saves},
    {"build", time_build},
    {"hour", time_hour},
    {"rust", time_rust},
    {"python", time_python},
    {"install", time_install},
    {"edit", time_editing},
    {"swap", time_swaps},
    {"check", time_check},
    {"peers", time_peers},
    {"growth", time_growth},
});

int explain(std::string_view unknown) {
  absl::FPrintF(stderr, "holm_bench: no benchmark \"%s\"; name none for all, or some of:", unknown);
  for (const Trial& trial : kTrials) absl::FPrintF(stderr, " %s", trial.name);
  absl::FPrintF(stderr, "\n");
  return 2;
}

}  // namespace

int main(int argc, char** argv) try {
  // As in holm-kernel, and for both ends of the bare stream.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  if (argc == 3 && std::string_view(argv[1]) == BareStream::kEchoFlag) {
    BareStream::echo(argv[2]);
    return 0;
  }
  std::vector<Trial> chosen;
  for (const std::string_view name : std::span(argv, argc).subspan(1)) {
    const auto* trial = std::ranges::find(kTrials, name, &Trial::name);
    if (trial == kTrials.end()) return explain(name);
    chosen.push_back(*trial);
  }
  if (chosen.empty()) chosen.assign(kTrials.begin(), kTrials.end());

  print_heading();
  bool all_met = true;
  for (const Trial& trial : chosen) {
    for (const Result& result : trial.run()) {
      print(result);
      all_met &= result.is_met();
    }
  }
  return all_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "holm_bench: %s\n", error.what());
  return 1;
}
