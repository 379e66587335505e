// Awkward structural changes, made by a real plugin.
#include <sys/stat.h>

#include <cmath>
#include <filesystem>
#include <numeric>

#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using testing::ElementsAre;

Ending play(const std::vector<std::string>& environment, std::uint64_t ticks) {
  Ending ending = RiggedGame({"structure"}, environment).play(ticks);
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  expect_only_casualty(ending, "");
  return ending;
}

std::vector<std::uint64_t> numbers(const Ending& ending) {
  auto found = harness::values<std::uint64_t>(ending.world(), "structure.Number");
  std::ranges::sort(found);
  return found;
}

void expect_stays_dead(const std::string& first, const std::string& second, std::uint64_t dropped) {
  const Ending ending = play({"SCENARIO=contest", "FIRST=" + first, "SECOND=" + second}, 2);
  EXPECT_THAT(numbers(ending), ElementsAre(0, 2));
  EXPECT_EQ(ending.status().entities(), 2U);
  EXPECT_TRUE(harness::entities_with(ending.world(), "structure.Extra").empty());
  EXPECT_EQ(ending.status().dropped_commands(), dropped);
}

TEST(Structure, AnAddAfterADespawnIsDropped) { expect_stays_dead("despawn", "add", 1); }
TEST(Structure, ADespawnAfterAnAddTakesTheComponent) { expect_stays_dead("add", "despawn", 0); }
TEST(Structure, ASecondDespawnIsDropped) { expect_stays_dead("despawn", "despawn", 1); }

TEST(Structure, EachRowIsVisitedOnceWhileRowsAreDespawnedAndSpawned) {
  constexpr std::uint64_t kRows = 70'000;  // More than one chunk.
  const Ending ending = play({"SCENARIO=cull", "ROWS=" + std::to_string(kRows)}, 1);

  std::vector<std::uint64_t> originals(kRows);
  std::iota(originals.begin(), originals.end(), 0);
  auto visited = harness::list<std::uint64_t>(
      ending.world(), harness::resource<layout::Handle>(ending.world(), "structure.Visited"));
  std::ranges::sort(visited);
  EXPECT_EQ(visited, originals);

  std::vector<std::uint64_t> left = originals;
  std::erase_if(left, [](std::uint64_t number) { return number % 10 <= 2; });
  for (std::uint64_t number = 1; number < kRows; number += 10) left.push_back(kRows + number);
  EXPECT_EQ(numbers(ending), left);
}

// The number of each child's parent, by the child's number. A dangling link throws.
std::map<std::uint64_t, std::uint64_t> links(const v1::Snapshot& world) {
  const auto number_of = harness::components<std::uint64_t>(world, "structure.Number");
  std::map<std::uint64_t, std::uint64_t> result;
  for (const auto& [child, parent] : harness::components<layout::EntityId>(world, "holm.Parent")) {
    result[number_of.at(child)] = number_of.at(parent);
  }
  return result;
}

TEST(Structure, AnEntityCannotBecomeItsOwnAncestor) {
  const Ending ending = play({"SCENARIO=chain", "ROWS=4"}, 1);
  EXPECT_EQ(links(ending.world()),
            (std::map<std::uint64_t, std::uint64_t>{{1, 0}, {2, 1}, {3, 2}}));
  EXPECT_EQ(ending.status().dropped_commands(), 2U);
}

TEST(Structure, ADespawnTakesAChainOfAHundredThousandDescendants) {
  const Ending ending = play({"SCENARIO=chain", "ROWS=100003"}, 2);
  EXPECT_EQ(ending.status().entities(), 2U);
  EXPECT_EQ(links(ending.world()), (std::map<std::uint64_t, std::uint64_t>{{1, 0}}));
}

// The memory behind all the memfds that the process holds.
std::int64_t shared_memory_of(pid_t pid) {
  std::int64_t bytes = 0;
  for (const auto& file :
       std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/fd")) {
    std::error_code closed_meanwhile;
    struct stat facts{};
    if (std::filesystem::read_symlink(file, closed_meanwhile).string().starts_with("/memfd:") &&
        ::stat(file.path().c_str(), &facts) == 0) {
      bytes += facts.st_blocks * S_BLKSIZE;
    }
  }
  return bytes;
}

// What a tick costs afterwards is a benchmark.
TEST(Structure, EmptiedArchetypesGiveTheirMemoryBack) {
  RiggedGame game({"structure"}, {"SCENARIO=archetypes"});
  harness::Kernel kernel(game.paced());
  const std::string empty_hash = kernel.wait_for_tick(2).hash();
  const std::int64_t at_first = shared_memory_of(kernel.pid());
  const auto memory_after = [&](const std::string& action, std::uint64_t entities) {
    game.set_trap({"structure.churn"}, action);
    kernel.wait_for_status([&](const v1::GameStatus& now) { return now.entities() == entities; });
    game.clear_trap({"structure.churn"});
    kernel.wait_for_tick(kernel.control().status().tick() + 65);
    return shared_memory_of(kernel.pid()) - at_first;
  };

  const std::int64_t full = memory_after("fill", 4096);
  EXPECT_EQ(kernel.control().query().tables_size(), 4096);
  EXPECT_LT(memory_after("empty", 0), full / 5);
  EXPECT_EQ(kernel.control().status().hash(), empty_hash);
}

TEST(Structure, TheHashIgnoresPaddingAndTheBitsOfANaN) {
  const Ending plain = play({"SCENARIO=padding"}, 1);
  const Ending odd = play({"SCENARIO=padding", "PADDING=171", "PAYLOAD=2147488308"}, 1);
  EXPECT_EQ(odd.hash(), plain.hash());
  EXPECT_NE(play({"SCENARIO=padding", "SMALL=2"}, 1).hash(), plain.hash());

  struct Padded {
    std::uint8_t small;
    double large;
    float odd;
  };
  const Padded padded = harness::values<Padded>(odd.world(), "structure.Padded").at(0);
  EXPECT_TRUE(std::isinf(padded.large));
  EXPECT_TRUE(std::isnan(padded.odd));
}

}  // namespace
}  // namespace holm::promises
