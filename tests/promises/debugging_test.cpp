// Guests, and plugins with a debugger attached.
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "tests/promises/herd.hpp"

namespace holm::promises {
namespace {

using harness::Ending;
using harness::Kernel;
using testing::Contains;

harness::Launch guest_of(Kernel& kernel, const std::string& package) {
  const v1::PluginSpec plugin = kernel.control().invite(package).plugin();
  std::vector<std::string> command{"env"};
  command.insert(command.end(), plugin.environment().begin(), plugin.environment().end());
  command.push_back(plugin.command(0));
  return {command};
}

v1::GameStatus await_state(Kernel& kernel, v1::PluginStatus::State state) {
  return kernel.wait_for_status(
      [&](const v1::GameStatus& status) { return status.plugins(0).state() == state; });
}

// Only the middle of a frame has no hash.
v1::GameStatus await_hold(Kernel& kernel) {
  return kernel.wait_for_status([](const v1::GameStatus& status) { return status.hash().empty(); });
}

void outlast_deadline(const RiggedGame& game) {
  std::this_thread::sleep_for(
      std::chrono::duration<double>(game.spec.faults().deadline_seconds() * 1.5));
}

void expect_undisturbed(const Ending& ending) {
  EXPECT_EQ(ending.exit_status, 0) << ending.errors;
  EXPECT_EQ(diary_of(ending.world()).runs, ending.status().tick());
}

TEST(Guest, TakesThePluginsPlaceWithItsStateHasNoDeadlineAndGivesItBack) {
  RiggedGame game({"herd"});
  game.spec.mutable_faults()->set_deadline_seconds(2);
  Kernel kernel(game.paced());
  kernel.wait_for_tick(3);
  harness::Process guest(guest_of(kernel, "herd"));
  EXPECT_EQ(await_state(kernel, v1::PluginStatus::STATE_DEBUGGING).plugins(0).pid(), guest.pid());

  guest.signal(SIGSTOP);
  outlast_deadline(game);
  const std::uint64_t tick = await_hold(kernel).tick();
  guest.signal(SIGCONT);
  kernel.wait_for_tick(tick + 3);
  const herd::Diary diary = diary_of(kernel.control().query());
  EXPECT_EQ(diary.remembered, diary.runs);

  guest.signal(SIGKILL);
  kernel.wait_for_tick(await_state(kernel, v1::PluginStatus::STATE_RUNNING).tick() + 2);
  const Ending ending = kernel.stop();
  expect_undisturbed(ending);
  EXPECT_LT(ending.status().dropped_seconds(), game.spec.faults().deadline_seconds());
}

TEST(Guest, OfAnotherBuildIsTurnedAway) {
  RiggedGame game({"herd"});
  Kernel kernel(game.paced());
  harness::Launch launch = guest_of(kernel, "herd");
  launch.command.back() = harness::plugin_path("promises_herd2");
  const harness::Process guest(launch);
  kernel.wait_for_output("a guest cannot stand in for herd: it declares other types");
  kernel.wait_for_tick(kernel.control().status().tick() + 2);
  expect_undisturbed(kernel.stop());
}

TEST(Guest, AtABreakpointDoesNotKeepTheGameFromEnding) {
  RiggedGame game({"herd"});
  Kernel kernel(game.paced());
  harness::Process guest(guest_of(kernel, "herd"));
  await_state(kernel, v1::PluginStatus::STATE_DEBUGGING);
  guest.signal(SIGSTOP);
  await_hold(kernel);
  expect_undisturbed(kernel.stop());
}

TEST(External, HoldsTheGameUntilItComesAndWheneverItIsGone) {
  RiggedGame game({"herd", "tally"});
  game.plugin("herd").set_guest_token("open sesame");
  Kernel kernel(game.paced());
  EXPECT_EQ(kernel.control().status().plugins(0).state(), v1::PluginStatus::STATE_STARTING);
  const harness::Launch launch = guest_of(kernel, "herd");
  EXPECT_THAT(launch.command, Contains("HOLM_TOKEN=open sesame"));
  EXPECT_TRUE(game.launches("herd").empty());

  std::optional<harness::Process> guest(launch);
  kernel.wait_for_tick(3);
  guest.reset();
  const std::uint64_t tick = await_state(kernel, v1::PluginStatus::STATE_STARTING).tick();
  guest.emplace(launch);
  kernel.wait_for_tick(tick + 3);
  const Ending ending = kernel.stop();
  expect_undisturbed(ending);
  expect_tally(ending.world(), ending.status().tick());
}

TEST(Tracer, SuspendsTheDeadlineAndCannotKeepTheGameFromEnding) {
  RiggedGame game({"herd"});
  game.spec.mutable_faults()->set_deadline_seconds(2);
  Kernel kernel(game.paced());
  const auto pid = static_cast<pid_t>(kernel.wait_for_tick(2).plugins(0).pid());
  ASSERT_EQ(::ptrace(PTRACE_ATTACH, pid, nullptr, nullptr), 0);
  ::waitpid(pid, nullptr, __WALL);
  outlast_deadline(game);
  const v1::PluginStatus held = await_hold(kernel).plugins(0);
  EXPECT_EQ(held.state(), v1::PluginStatus::STATE_DEBUGGING);
  EXPECT_EQ(held.pid(), pid);
  expect_undisturbed(kernel.stop());
  ::waitpid(pid, nullptr, __WALL);
}

}  // namespace
}  // namespace holm::promises
