// How time and memory grow with the world.

#include <unistd.h>

#include <fstream>

#include "absl/strings/str_format.h"
#include "tests/benchmarks/contender.hpp"
#include "tests/benchmarks/trials.hpp"

namespace holm::benchmarks {
namespace {

/// Of the process's children too, in bytes. Pages that several map count once.
double memory_of(const std::string& pid) {
  double bytes = 0;
  std::ifstream sizes("/proc/" + pid + "/smaps_rollup");
  for (std::string word; sizes >> word;) {
    if (double kibibytes = 0; word == "Pss:" && sizes >> kibibytes) bytes += kibibytes * 1024;
  }
  std::ifstream children("/proc/" + pid + "/task/" + pid + "/children");
  for (std::string child; children >> child;) bytes += memory_of(child);
  return bytes;
}

constexpr std::uint32_t kMi = 1U << 20U;

std::unique_ptr<Contender> settled(const char* engine, std::uint32_t entities) {
  // What the start took is given back by then.
  constexpr int kSettling = 70;
  auto made = contender(engine, {.name = "move", .entities = entities});
  for (int tick = 0; tick < kSettling; ++tick) made->tick();
  return made;
}

double memory_for(std::uint32_t entities) {
  const auto holm = settled("holm", entities);
  return memory_of(std::to_string(::getpid()));
}

void check_memory() {
  constexpr double kAllowed = (2.2 * 24) + 32;
  const double fixed = memory_for(1);
  for (const std::uint32_t count : {kMi, 10 * kMi}) {
    const double each = (memory_for(count) - fixed) / count;
    absl::PrintF("%u entities: %.1f bytes each, of %.1f allowed\n", count, each, kAllowed);
    require(each <= kAllowed, "an entity takes too much memory");
  }
}

}  // namespace

std::vector<Result> time_growth() {
  check_memory();
  // All four take turns, since the machine's speed drifts by more than the difference.
  const auto small = settled("holm", kMi);
  const auto small_loop = settled("plain", kMi);
  const auto large = settled("holm", 10 * kMi);
  const auto large_loop = settled("plain", 10 * kMi);
  const std::vector<double> times =
      interleaved({[&] { small->tick(); }, [&] { small_loop->tick(); }, [&] { large->tick(); },
                   [&] { large_loop->tick(); }},
                  30, 10);
  require(
      small->checksum() == small_loop->checksum() && large->checksum() == large_loop->checksum(),
      "the result differs from the plain loop's");
  absl::PrintF("1 Mi: %.2f ms, plain %.2f ms; 10 Mi: %.2f ms, plain %.2f ms\n", times[0] * 1e3,
               times[1] * 1e3, times[2] * 1e3, times[3] * 1e3);
  return {{"10 Mi entities / 1 Mi, scaled as the plain loop", times[2], 1,
           times[0] * times[3] / times[1]}};
}

}  // namespace holm::benchmarks
