// A spare process waits with none of its package's code run, and takes over after a crash.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "tests/promises/expectations.hpp"

namespace holm::promises {
namespace {

using harness::Ending;

// The kernel's children that it has launched as spares, whether or not they still wait.
std::vector<pid_t> spares_of(const harness::Kernel& kernel) {
  std::vector<pid_t> spares;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string variables;
    std::getline(std::ifstream(entry.path() / "environ"), variables, '\1');
    if (occurrences(variables, "HOLM_SPARE=") > 0 && occurrences(variables, kernel.socket()) > 0)
      spares.push_back(std::stoi(entry.path().filename()));
  }
  return spares;
}

pid_t await_spare(harness::Kernel& kernel) {
  kernel.wait_until([&] { return !spares_of(kernel).empty(); }, "a spare");
  return spares_of(kernel).front();
}

// Returns its successor.
pid_t kill_tally(harness::Kernel& kernel) {
  const auto pid_in = [](const v1::GameStatus& status) {
    return harness::plugin_status(status, "tally").pid();
  };
  const v1::GameStatus before = kernel.wait_for_tick(1);
  ::kill(static_cast<pid_t>(pid_in(before)), SIGKILL);
  const v1::GameStatus after = kernel.wait_for_status([&](const v1::GameStatus& status) {
    return pid_in(status) != 0 && pid_in(status) != pid_in(before);
  });
  return static_cast<pid_t>(pid_in(kernel.wait_for_tick(after.tick() + 2)));
}

TEST(Spares, OneTakesOverAndAnotherIsLaunched) {
  RiggedGame game({"tally"});
  harness::Kernel kernel(game.paced());
  const pid_t spare = await_spare(kernel);
  kernel.wait_for_tick(kernel.control().status().tick() + 40);
  EXPECT_EQ(game.launches("tally").size(), 1U);

  EXPECT_EQ(kill_tally(kernel), spare);
  kernel.wait_until([&] { return spares_of(kernel).size() == 2; }, "the next spare");
  const std::vector<pid_t> spares = spares_of(kernel);
  const Ending ending = kernel.stop();
  expect_tally(ending.world(), ending.status().tick());
  EXPECT_EQ(ending.plugin("tally").restarts(), 1U);
  for (const pid_t pid : spares) EXPECT_FALSE(harness::is_running(pid));
}

TEST(Spares, OneThatWasKilledIsPassedOver) {
  RiggedGame game({"tally"});
  harness::Kernel kernel(game.paced());
  const pid_t spare = await_spare(kernel);
  ::kill(spare, SIGKILL);
  kernel.wait_until([&] { return !harness::is_running(spare); }, "its end");

  EXPECT_NE(kill_tally(kernel), spare);
  const Ending ending = kernel.stop();
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  expect_tally(ending.world(), ending.status().tick());
}

TEST(Spares, NoneIsLaunchedPastTheLimitOfMemory) {
  RiggedGame game({"tally"});
  game.spec.mutable_faults()->set_spare_memory_bytes(4096);
  harness::Kernel kernel(game.paced());
  kernel.wait_for_tick(300);
  EXPECT_THAT(spares_of(kernel), testing::IsEmpty());
}

}  // namespace
}  // namespace holm::promises
