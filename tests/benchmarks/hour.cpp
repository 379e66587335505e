// An hour of game time at four rates, which is too long for a test. The counts are the point; the
// time is only to show that the kernel keeps far ahead of the clock.
#include <array>

#include "absl/strings/str_cat.h"
#include "tests/benchmarks/trials.hpp"
#include "tests/harness/game_spec.hpp"
#include "tests/harness/kernel.hpp"
#include "tests/harness/snapshot.hpp"
#include "tests/promises/plugins/clockwork_types.hpp"

namespace holm::benchmarks {

std::vector<Result> time_hour() {
  constexpr std::uint64_t kHour = 3600;
  constexpr std::array<std::uint64_t, 4> kExpected{7 * kHour, 10 * kHour, 30 * kHour, 60 * kHour};
  const harness::TemporaryFolder folder;
  v1::GameSpec spec = harness::default_game();
  harness::add_plugin(spec, "rates", "promises_clockwork", {"TRAPS=" + folder.path()});

  std::vector<Result> results;
  for (const std::uint32_t rate : {60, 144}) {
    spec.set_tick_rate(rate);
    harness::Ending ending;
    const double seconds = seconds_of([&] { ending = harness::play(spec, kHour * rate); });
    require(ending.exit_status == 0, ending.errors);
    require(harness::resource<clockwork::Runs>(ending.world(), "rates.Runs").counts == kExpected,
            "a system did not run as often as its rate says");
    results.push_back(
        {absl::StrCat("an hour at ", rate, " Hz, with exact run counts"), seconds, kHour});
  }
  return results;
}

}  // namespace holm::benchmarks
