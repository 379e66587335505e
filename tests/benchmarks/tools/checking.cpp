// `holm check` on the village, with many more records.
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tests/benchmarks/benchmarks.hpp"
#include "tests/benchmarks/harness/command.hpp"
#include "tests/benchmarks/harness/measurement.hpp"

namespace holm::benchmarks {
namespace {

constexpr int kRecordsInFile = 500;

// Half are items. The others are actions, each with a condition and two effects of its own.
void fill(const harness::TemporaryFolder& game, int records) {
  namespace fs = std::filesystem;
  const fs::path village = fs::path(HOLM_SOURCE) / "examples/village";
  for (const char* part : {"game.toml", "data", "plugins", "scenes"}) {
    fs::copy(village / part, game.path(part), fs::copy_options::recursive);
  }
  fs::create_directory(game.path("data/items"));
  for (int first = 0; first < records / 2; first += kRecordsInFile) {
    std::string items;
    std::string actions;
    for (int n = first; n < first + kRecordsInFile; ++n) {
      const char* lead = n == first ? "[" : ",\n";
      absl::SubstituteAndAppend(&items, R"($0{"id": "item$1", "name": "Item $1", "weight": $1})",
                                lead, n);
      absl::SubstituteAndAppend(&actions,
                                R"json($0{"id": "buy$1", "group": "shop", "text": "Buy item $1",
  "condition": "money > $1 && !has_item('item$1')",
  "effects": [{"kind": "pay", "coins": $2}, {"kind": "give_item", "item": "item$1"}]})json",
                                lead, n, n + 1);
    }
    game.write(absl::StrCat("data/items/", first, ".json"), items + "]");
    game.write(absl::StrCat("data/actions/", first, ".json"), actions + "]");
  }
}

Sampler checking(const harness::TemporaryFolder& game, int records) {
  constexpr int kVillagesOwn = 9;
  fill(game, records);
  holm(game, {"build"});
  return timed([&game, records] {
    const std::string said = holm(game, {"check"});
    require(said.starts_with(absl::StrCat("No faults; ", records + kVillagesOwn, " records")),
            said);
  });
}

}  // namespace

void time_check(Report& report) {
  const harness::TemporaryFolder small;
  const harness::TemporaryFolder large;
  const std::vector<double> seconds =
      medians_of({checking(small, 10'000), checking(large, 100'000)}, {3, 1});
  report.add({"Checking 10,000 records", seconds[0], {}, 1});
  report.add({"Checking 100,000 records, against 10,000", seconds[1], seconds[0], 12});
}

}  // namespace holm::benchmarks
