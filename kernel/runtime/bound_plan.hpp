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

namespace holm::kernel {

using PostResult = v1::PostReply::Result;

class BoundPlan {
 public:
  /// The most transactions that can follow from one, by its calls queuing more. The rest fail.
  static constexpr std::size_t kMostFollowers = 1024;

  /// The plan's systems are those that `seats` declared, in order.
  BoundPlan(const ecs::Plan& plan, GameState& state, Seats& seats, Runner& runner);

  /// Those that this world has not had yet.
  void run_start_hooks();
  void run_tick() { run(tick_); }
  void run_frame() { run(frame_); }
  /// The reset or dispose hooks of one plugin.
  void run_hooks(Seat& seat, ecs::Trigger trigger);

  /// Also runs the transactions that follow from it. It came through read_transaction().
  PostResult transact(const v1::Transaction& transaction, const std::string& caller);

  /// Brings the seat's saved state up to date.
  void run_save_hook(Seat& seat);
  /// The states of plugins and systems.
  void save_to(v1::Save& save) const;
  void load_from(const v1::Save& save);
  /// Forgets every run and every saved state, and lets each plugin do the same.
  void reset();

  /// What committed runs have asked for, in plan order, until someone takes it.
  std::vector<v1::Steering> steering;

 private:
  using Wave = std::vector<BoundSystem*>;
  struct Queued {
    v1::Transaction transaction;
    std::string caller;
  };

  void bind_asks(const ecs::Plan& plan, const std::vector<BoundSystem*>& bound);
  void run(const std::vector<Wave>& waves);
  std::vector<Job> run(const Wave& wave);
  /// Returns the transactions that the jobs queued.
  std::vector<Queued> apply(std::span<Job> jobs);
  PostResult attempt(const Queued& queued, std::deque<Queued>& followers);
  void announce(const Queued& queued, const PostResult& result);

  GameState& state_;
  Seats& seats_;
  Runner& runner_;
  std::deque<BoundSystem> systems_;
  std::vector<Wave> start_;
  std::vector<Wave> tick_;
  std::vector<Wave> frame_;
  /// From the loaded save, or from before a swap. What is about plugins that the game lacks goes
  /// into the next save as it is.
  std::map<std::string, std::uint64_t> loaded_runs_;
  std::map<std::string, std::string> loaded_states_;
};

}  // namespace holm::kernel
