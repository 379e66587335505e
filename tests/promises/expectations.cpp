#include "tests/promises/expectations.hpp"

#include <map>

namespace holm::promises {

using harness::resource;

void expect_tally(const v1::Snapshot& world, std::uint64_t runs, std::uint64_t boost) {
  std::map<std::uint64_t, std::uint64_t> rows_by_count;
  for (const auto count : harness::values<std::uint64_t>(world, "tally.Count"))
    ++rows_by_count[count];
  std::map<std::uint64_t, std::uint64_t> expected{{tally::kFrozenCount, tally::kFrozenRows}};
  expected[runs + boost] += tally::kRows;
  EXPECT_EQ(rows_by_count, expected);

  EXPECT_EQ(harness::entities_with(world, "tally.Mark").size(), runs);
  EXPECT_EQ(resource<tally::Totals>(world, "tally.Totals").starts, 1U);
  EXPECT_EQ(resource<tally::Totals>(world, "tally.Totals").runs, runs);
  EXPECT_EQ(resource<tally::Heard>(world, "tally.Heard").tocks, runs);
}

void expect_only_casualty(const harness::Ending& ending, const std::string& package) {
  for (const v1::PluginStatus& plugin : ending.status().plugins()) {
    if (plugin.name() == package) continue;
    EXPECT_EQ(plugin.restarts(), 0U) << plugin.name() << '\n' << ending.errors;
    EXPECT_EQ(plugin.skipped_runs(), 0U) << plugin.name();
  }
}

std::string undisturbed_hash(const RiggedGame& game, std::uint64_t ticks) {
  std::vector<std::string> packages;
  for (const v1::PluginSpec& plugin : game.spec.plugins()) packages.push_back(plugin.name());
  const harness::Ending ending = RiggedGame(packages).play(ticks);
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(ending.hash().size(), 32U);
  expect_only_casualty(ending, "");
  return ending.hash();
}

tally::Notes notes_of(const v1::Snapshot& world, const std::string& package) {
  return resource<tally::Notes>(world, package + ".Notes");
}

void expect_refusal(const harness::Ending& ending, const std::string& report) {
  EXPECT_EQ(ending.exit_status, 1) << ending.errors;
  EXPECT_FALSE(ending.outcome.has_status());
  EXPECT_THAT(ending.errors, testing::HasSubstr(report));
}

harness::ControlError error_of(const std::function<void()>& request) {
  try {
    request();
    return {0, ""};
  } catch (const harness::ControlError& error) {
    return error;
  }
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace holm::promises
