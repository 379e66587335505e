// Holm against other engines. All play the same ticks in turns, and must come to the same world.
#include <array>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tests/benchmarks/contender.hpp"
#include "tests/benchmarks/trials.hpp"
#include "tools/os/installation.hpp"

namespace holm::benchmarks {
namespace {

constexpr std::array kEngines = {"holm", "bevy", "flecs", "plain"};
using Times = std::array<double, kEngines.size()>;

enum class Before : std::uint8_t { kNothing, kEviction, kSleep };

struct Race {
  /// One for each tick of the workload's cycle.
  std::vector<std::string> titles;
  Workload workload;
  double target;
  int rounds = 12;
  int ticks = 10;
};

void prepare(Before before) {
  static std::vector<std::uint64_t> ballast((std::size_t{128} << 20U) / sizeof(std::uint64_t));
  if (before == Before::kSleep) std::this_thread::sleep_for(std::chrono::milliseconds(14));
  if (before != Before::kEviction) return;
  for (std::uint64_t& word : ballast) ++word;
}

std::vector<Times> run(const Race& race, Before before) {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.reserve(kEngines.size());
  for (const char* engine : kEngines) contenders.push_back(contender(engine, race.workload));
  const std::size_t cycle = race.titles.size();
  std::vector<std::array<std::vector<double>, kEngines.size()>> samples(cycle);
  for (int round = 0; round < race.rounds; ++round) {
    for (std::size_t engine = 0; engine < kEngines.size(); ++engine) {
      for (int tick = 0; tick < race.ticks; ++tick) {
        prepare(before);
        samples[((round * race.ticks) + tick) % cycle][engine].push_back(
            contenders[engine]->tick());
      }
    }
    if (round >= static_cast<int>(cycle) && round + 1 < race.rounds) continue;
    const std::uint64_t expected = contenders.back()->checksum();
    for (std::size_t engine = 0; engine + 1 < kEngines.size(); ++engine) {
      require(contenders[engine]->checksum() == expected,
              race.titles[0] + ": the result differs from the plain loop's in " + kEngines[engine]);
    }
  }
  std::vector<Times> medians(cycle);
  for (std::size_t phase = 0; phase < cycle; ++phase)
    std::ranges::transform(samples[phase], medians[phase].begin(), median);
  return medians;
}

double fastest_peer(const Times& times) { return std::min(times[1], times[2]); }

class Table {
 public:
  Table() : file_(tools::Installation::of_this_program().kernel.parent_path() / "../peers.tsv") {
    absl::PrintF("%-32s %-10s %9s %9s %9s %9s %6s\n", "ms", "", "Holm", "Bevy", "flecs", "plain",
                 "ratio");
  }

  std::vector<Times> add(const Race& race, const char* manner, Before before) {
    std::vector<Times> all = run(race, before);
    for (std::size_t phase = 0; phase < all.size(); ++phase) {
      const auto [holm, bevy, flecs, plain] = all[phase];
      absl::PrintF("%-32s %-10s %9.3f %9.3f %9.3f %9.3f %6.2f\n", race.titles[phase], manner,
                   holm * 1e3, bevy * 1e3, flecs * 1e3, plain * 1e3,
                   holm / fastest_peer(all[phase]));
      file_ << race.titles[phase] << '\t' << manner << '\t' << absl::StrJoin(all[phase], "\t")
            << '\n';
    }
    std::fflush(stdout);
    return all;
  }

 private:
  std::ofstream file_;
};

bool is_chosen(const Race& race) {
  const char* only = std::getenv("HOLM_BENCH_WORKLOAD");
  return only == nullptr || race.workload.name == only;
}

}  // namespace

std::vector<Result> time_peers() {
  const std::vector<Race> races = {
      {{"Move, no rollback"}, {.name = "move", .rollback = false}, 1.3, 30},
      {{"Move"}, {.name = "move"}, 1.8, 30},
      {{"Seven systems"}, {.name = "seven", .plugins = 3}, 1.5},
      {{"Spawn", "Add", "Remove", "Despawn"}, {.name = "structure"}, 1, 28, 1},
      {{"1,000 archetypes"}, {.name = "archetypes", .entities = 100'000, .rollback = false}, 2, 30},
      {{"Look-up"}, {.name = "lookup", .rollback = false}, 2, 8, 5},
  };
  const std::unique_ptr<Contender> idle = contender("holm", {.name = "move", .entities = 1});
  const double round_trip = interleaved({[&] { idle->tick(); }}, 1, 2000)[0];

  Table table;
  std::vector<Result> results;
  for (Race race : races) {
    if (!is_chosen(race)) continue;
    const std::vector<Times> warm = table.add(race, "warm", Before::kNothing);
    for (std::size_t phase = 0; phase < warm.size(); ++phase) {
      const double peer = fastest_peer(warm[phase]);
      const double allowance = race.target == 2 ? round_trip / peer : 0;
      results.push_back(
          {race.titles[phase] + " / fastest peer", warm[phase][0], race.target + allowance, peer});
    }
    if (race.titles.size() > 1) continue;
    table.add({race.titles, race.workload, 0, 10, 2}, "cold", Before::kEviction);
    race.workload.threads = std::thread::hardware_concurrency();
    table.add(race, "all cores", Before::kNothing);
  }
  if (const Race crowd{{"100 systems"}, {"crowd", 10'000, 20}, 0, 4, 30}; is_chosen(crowd)) {
    results.push_back({"100 systems in 20 plugins, at 60 Hz",
                       table.add(crowd, "paced", Before::kSleep)[0][0], 0.005});
  }
  return results;
}

}  // namespace holm::benchmarks
