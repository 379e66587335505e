// holm_bench: measures the speed targets of docs/performance.md. Its exit status is 1 if one is
// missed or a result is wrong.
#include <cstdio>
#include <exception>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "tests/benchmarks/bare_stream.hpp"
#include "tests/benchmarks/trials.hpp"

int main(int argc, char** argv) try {
  using namespace holm::benchmarks;
  // As in holm-kernel, and for both ends of the bare stream.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  if (argc == 3 && std::string_view(argv[1]) == BareStream::kEchoFlag) {
    BareStream::echo(argv[2]);
    return 0;
  }
  if (argc != 1) {
    std::fputs("holm_bench takes no arguments\n", stderr);
    return 2;
  }

  print_heading();
  bool all_met = true;
  for (const auto trial : {time_empty_system, time_motion, time_emptied_archetypes, time_recovery,
                           time_saves, time_build, time_hour}) {
    for (const Result& result : trial()) {
      print(result);
      all_met &= result.is_met();
    }
  }
  return all_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "holm_bench: %s\n", error.what());
  return 1;
}
