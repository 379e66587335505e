// An hour of game time at four rates, which is too long for a test. The counts are the point; the
// time is only to show that the kernel keeps far ahead of the clock.
#include <array>

#include "absl/strings/str_cat.h"
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/measurement.hpp"
#include "tests/harness/game_spec.hpp"
#include "tests/harness/kernel.hpp"
#include "tests/harness/snapshot.hpp"
#include "tests/promises/plugins/clockwork_types.hpp"

namespace holm::benchmarks {

void time_hour(Report& report) {
  constexpr std::uint64_t kHour = 3600;
  constexpr std::array<std::uint64_t, 4> kExpected{7 * kHour, 10 * kHour, 30 * kHour, 60 * kHour};
  const harness::TemporaryFolder folder;
  v1::GameSpec spec = harness::default_game();
  harness::add_plugin(spec, "rates", "promises_clockwork", {"TRAPS=" + folder.path()});

  for (const std::uint32_t rate : {60, 144}) {
    spec.set_tick_rate(rate);
    harness::Ending ending;
    const double seconds = seconds_of([&] { ending = harness::play(spec, kHour * rate); });
    require(ending.exit_status == 0, ending.errors);
    require(harness::resource<clockwork::Runs>(ending.world(), "rates.Runs").counts == kExpected,
            "a system did not run as often as its rate says");
    report.add({absl::StrCat("An hour of game time in a ", rate, " Hz game"), seconds, {}, kHour});
  }
}

}  // namespace holm::benchmarks
