#include "kernel/schedule/event_search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "tests/kernel/property.hpp"

namespace holm::ecs {
namespace {

using Run = std::function<bool(const EventBatch&)>;

bool has(const EventBatch& batch, std::uint64_t event) {
  return event < batch.length && !std::ranges::binary_search(batch.left_out, event);
}

std::optional<EventBatch> search_with(EventSearch::Failure failure, const Run& run, int& tries) {
  EventSearch search(failure);
  for (; search.next() != nullptr; ++tries) search.note(run(*search.next()));
  return search.result();
}

TEST(EventSearch, LeavesOutJustTheEventsThatFail) {
  check_property(300, [] {
    const std::uint64_t events = 1 + below(below(2) == 0 ? 10 : 100'000);
    std::set<std::uint64_t> bad;
    for (int left = 1 + below(7); left > 0; --left) bad.insert(below(events));
    const auto run = [&](const EventBatch& batch) {
      return std::ranges::none_of(bad, [&](std::uint64_t event) { return has(batch, event); });
    };
    int tries = 0;
    const auto found = search_with({events, below(2) == 0, bad.size() == events}, run, tries);
    RC_ASSERT(found.has_value());
    RC_ASSERT(found->length == events);
    RC_ASSERT(std::ranges::equal(found->left_out, bad));
    RC_ASSERT(tries <= 50 * std::ssize(bad));
  });
}

TEST(EventSearch, FindsAnEventThatFailsOnlyAfterAnother) {
  int tries = 0;
  const auto found = search_with(
      {100, false, false}, [](const auto& batch) { return !has(batch, 20) || !has(batch, 70); },
      tries);
  EXPECT_EQ(found.value_or(EventBatch{}).left_out, std::vector<std::uint64_t>{70});
}

TEST(EventSearch, LetsAFewThatAllFailWaitForOneMoreRun) {
  const auto run = [](const EventBatch& batch) { return batch.size() == 0; };
  int tries = 0;
  EXPECT_FALSE(search_with({3, false, false}, run, tries));
  EXPECT_TRUE(search_with({3, false, true}, run, tries));
}

TEST(EventSearch, BlamesNoEventForASystemThatAlwaysFails) {
  for (const bool runs_without_events : {false, true}) {
    int tries = 0;
    EXPECT_FALSE(search_with(
        {1000, runs_without_events, false}, [](const auto& /*batch*/) { return false; }, tries));
    EXPECT_LT(tries, 30);
  }
}

}  // namespace
}  // namespace holm::ecs
