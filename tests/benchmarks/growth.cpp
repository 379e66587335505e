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

struct Size {
  double holm;
  double plain;
  double bytes;
};

Size measure(std::uint32_t entities) {
  const Workload workload{.name = "move", .entities = entities};
  const auto holm = contender("holm", workload);
  // What the start took is given back by then.
  constexpr int kSettling = 70;
  for (int tick = 0; tick < kSettling; ++tick) holm->tick();
  const double bytes = memory_of(std::to_string(::getpid()));
  const auto plain = contender("plain", workload);
  for (int tick = 0; tick < kSettling; ++tick) plain->tick();
  const auto times = interleaved({[&] { holm->tick(); }, [&] { plain->tick(); }}, 10, 10);
  require(holm->checksum() == plain->checksum(), "the result differs from the plain loop's");
  return {times[0], times[1], bytes};
}

}  // namespace

std::vector<Result> time_growth() {
  constexpr std::uint32_t kMi = 1U << 20U;
  constexpr double kAllowed = (2.2 * 24) + 32;
  const double fixed = measure(1).bytes;
  const Size small = measure(kMi);
  const Size large = measure(10 * kMi);
  for (const auto& [size, count] : {std::pair(small, kMi), std::pair(large, 10 * kMi)}) {
    const double each = (size.bytes - fixed) / count;
    absl::PrintF("%u entities: %.2f ms, plain %.2f ms; %.1f bytes each, of %.1f allowed\n", count,
                 size.holm * 1e3, size.plain * 1e3, each, kAllowed);
    require(each <= kAllowed, "an entity takes too much memory");
  }
  return {{"10 Mi entities / 1 Mi, scaled as the plain loop", large.holm, 1,
           small.holm * large.plain / small.plain}};
}

}  // namespace holm::benchmarks
