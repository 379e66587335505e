// A plan tied to a game's plugins: it runs waves, hooks and transactions, and applies what they
// give.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "holm/v1/control.pb.h"
#include "holm/v1/files.pb.h"
#include "kernel/runtime/runner.hpp"
#include "kernel/schedule/plan.hpp"
#include "kernel/schedule/start_hooks.hpp"

namespace holm::kernel {

using PostResult = v1::PostReply::Result;

class BoundPlan {
 public:
  /// The most transactions that can follow from one, by its calls queuing more. The rest fail.
  static constexpr std::size_t kMostFollowers = 1024;

  /// The plan's systems are those that `seats` declared, in order.
  BoundPlan(const ecs::Plan& plan, GameState& state, Seats& seats, Runner& runner);

  /// Those that this world has not had yet, up to the first that fails for good.
  absl::Status run_start_hooks();

  enum class Part { kTick, kFrame };
  /// Runs the systems that are not `done`. It stops early, and returns false, if a build has failed
  /// its trial; `done` then has those that the plan of the earlier build is to leave out.
  bool run(Part part, std::set<std::string>& done);
  [[nodiscard]] bool has_failed_trial() const;
  /// The reset or dispose hooks of one plugin.
  void run_hooks(Seat& seat, ecs::Trigger trigger);

  /// Also runs the transactions that follow from it. It came through read_transaction().
  PostResult transact(const v1::Transaction& transaction, const std::string& caller);

  /// Brings the seat's saved state up to date.
  absl::Status run_save_hook(Seat& seat);
  /// The states of plugins and systems.
  void save_to(v1::Save& save) const;
  void load_from(const v1::Save& save, const ecs::Composition& composition);
  /// Forgets every run and every saved state, lets each plugin do the same, and lifts quarantines.
  void reset();

 private:
  using Wave = std::vector<BoundSystem*>;
  struct Queued {
    v1::Transaction transaction;
    std::string caller;
  };

  void bind_asks(const ecs::Plan& plan, const std::vector<BoundSystem*>& bound);
  std::vector<Job> run(const Wave& wave, const std::set<std::string>& done = {});
  void follow_renames();
  void report_mistakes(const Job& job, const ecs::Dropped& before);
  /// Returns the transactions that the jobs queued.
  std::vector<Queued> apply(std::span<Job> jobs);
  PostResult attempt(const Queued& queued, std::deque<Queued>& followers);
  void announce(const Queued& queued, const PostResult& result);

  GameState& state_;
  Seats& seats_;
  Runner& runner_;
  std::deque<BoundSystem> systems_;
  struct StartHook {
    BoundSystem* system;
    /// Its own, and that of any hook that it replaces.
    std::vector<std::string> keys;
  };
  std::vector<StartHook> start_;
  std::vector<Wave> tick_;
  std::vector<Wave> frame_;
  /// From the loaded save or from before a swap, and the start hooks that have run since. What is
  /// about plugins that the game lacks goes into the next save as it is.
  ecs::RunCounts loaded_runs_;
  std::map<std::string, std::string> loaded_states_;
};

}  // namespace holm::kernel
