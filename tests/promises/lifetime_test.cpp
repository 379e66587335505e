// How a game ends, what it leaves behind, and what becomes of its plugins' output.
#include <csignal>
#include <filesystem>
#include <sstream>

#include "tests/harness/waiting.hpp"
#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

namespace fs = std::filesystem;
using harness::Ending;
using harness::is_running;
using harness::Kernel;
using testing::HasSubstr;

// The grandchild ends by itself, should the kernel fail to end it.
constexpr const char* kWithGrandchild =
    "sleep 200 & echo $! >> \"$TRAPS/grandchild.launches\"; exec \"$0\"";

std::vector<pid_t> processes_of(const RiggedGame& game) {
  std::vector<pid_t> pids = game.launches("grandchild");
  for (const v1::PluginSpec& plugin : game.spec.plugins()) {
    for (const pid_t pid : game.launches(plugin.name())) pids.push_back(pid);
  }
  return pids;
}

class CleanEnd : public testing::TestWithParam<std::string> {};

TEST_P(CleanEnd, LeavesAWholeTickAndNothingBehind) {
  RiggedGame game({"tally", "bystander"});
  game.wrap("bystander", kWithGrandchild);
  Kernel kernel(game.spec);
  kernel.wait_for_tick(3);
  const fs::path folder = fs::path(kernel.socket()).parent_path();
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);

  if (GetParam() == "SIGINT") kernel.signal(SIGINT);
  if (GetParam() == "SIGTERM") kernel.signal(SIGTERM);
  if (GetParam() == "StopCall") kernel.control().stop();
  const Ending ending = GetParam() == "ToolGone" ? kernel.stop() : kernel.wait();

  EXPECT_EQ(ending.exit_status, 0);
  EXPECT_EQ(ending.errors, "");
  expect_tally(ending.world(), ending.status().tick());
  EXPECT_EQ(notes_of(ending.world(), "bystander").runs, ending.status().tick());
  EXPECT_EQ(processes_of(game).size(), 3U);
  for (const pid_t pid : processes_of(game)) EXPECT_FALSE(is_running(pid));
  EXPECT_FALSE(fs::exists(folder));
}

INSTANTIATE_TEST_SUITE_P(Lifetime, CleanEnd,
                         testing::Values("SIGINT", "SIGTERM", "StopCall", "ToolGone"),
                         [](const auto& info) { return info.param; });

// Shared memory is all memfds, which go with the last process that holds them.
TEST(Lifetime, AKilledKernelLeavesNothingBehindAndTheNextGameStarts) {
  RiggedGame game({"tally", "bystander", "reader"});
  game.wrap("reader", kWithGrandchild);
  // Neither of these would notice that its stream has ended.
  game.set_trap({"tally.count", 2}, "hang");
  game.set_trap({"bystander.beat", 2}, "stop");
  Kernel kernel(game.spec);
  kernel.wait_until(
      [&] {
        return game.visits({"tally.count", 2}).size() + game.visits({"bystander.beat", 2}).size() ==
               2;
      },
      "both traps");
  const std::vector<pid_t> pids = processes_of(game);
  ASSERT_EQ(std::ranges::count_if(pids, is_running), 4);

  kernel.signal(SIGKILL);
  EXPECT_EQ(kernel.wait().exit_status, 128 + SIGKILL);
  EXPECT_TRUE(harness::eventually([&] { return std::ranges::none_of(pids, is_running); }));
  EXPECT_TRUE(
      harness::eventually([&] { return !fs::exists(fs::path(kernel.socket()).parent_path()); }));

  const Ending next = game.play(4);
  EXPECT_EQ(next.exit_status, 0) << next.errors;
  expect_tally(next.world(), 4);
}

TEST(Lifetime, ASecondSignalEndsAGameThatIsStuckInARun) {
  const RiggedGame game({"tally"});
  game.set_trap({"tally.count", 1}, "hang");
  Kernel kernel(game.spec);
  kernel.wait_until([&] { return !game.visits({"tally.count", 1}).empty(); }, "the trap");

  // Two of one kind could merge into one.
  kernel.signal(SIGINT);
  kernel.signal(SIGTERM);
  const Ending ending = kernel.wait();

  EXPECT_NE(ending.exit_status, 0);
  EXPECT_FALSE(ending.outcome.has_status());
  EXPECT_TRUE(
      harness::eventually([&] { return std::ranges::none_of(processes_of(game), is_running); }));
}

TEST(Lifetime, RestartsLeakNoDescriptors) {
  RiggedGame game({"tally"});
  game.spec.mutable_faults()->set_spare_memory_bytes(0);
  Kernel kernel(game.paced());
  const auto descriptors = [&] {
    kernel.wait_for_tick(kernel.control().status().tick() + 2);
    return std::distance(fs::directory_iterator("/proc/" + std::to_string(kernel.pid()) + "/fd"),
                         {});
  };
  const auto at_first = descriptors();
  for (int i = 0; i < 20; ++i) kernel.control().restart("tally");

  EXPECT_TRUE(harness::eventually([&] { return descriptors() <= at_first; }));
  EXPECT_EQ(std::ranges::count_if(game.launches("tally"), is_running), 1);
}

TEST(Output, LinesBeforeTheHandshakeAreForwardedUnderThePackagesName) {
  RiggedGame game({"tally"});
  game.wrap("tally", "echo early; echo warning >&2; printf unfinished; exec \"$0\"");
  const Ending ending = game.play(2);

  EXPECT_EQ(ending.exit_status, 0);
  EXPECT_EQ(ending.output, "[tally] early\n[tally] unfinished\n");
  EXPECT_EQ(ending.errors, "[tally] warning\n");
}

TEST(Output, FloodsFromTwoPluginsBlockNothingAndStayApart) {
  constexpr int kLines = 50'000;  // Many times what a pipe holds.
  const RiggedGame game({"tally", "bystander"}, {"LINES_TO_PRINT=" + std::to_string(kLines)});
  game.set_trap({"tally.count", 1}, "flood");
  game.set_trap({"bystander.beat", 1}, "flood");
  const Ending ending = game.play(3);

  EXPECT_EQ(ending.exit_status, 0);
  expect_tally(ending.world(), 3);
  EXPECT_THAT(ending.errors, HasSubstr("[tally] the flood is over\n"));
  std::map<std::string, int> lines;
  std::istringstream output(ending.output);
  for (std::string line; std::getline(output, line);) {
    const std::string name = line.substr(0, line.find(' '));
    ASSERT_EQ(line, name + " line " + std::to_string(lines[name]++) + " of a flood");
  }
  EXPECT_EQ(lines, (std::map<std::string, int>{{"[bystander]", kLines}, {"[tally]", kLines}}));
}

}  // namespace
}  // namespace holm::promises
