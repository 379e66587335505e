// Going back to earlier builds once their processes are gone: in the middle of a tick, which the
// earlier builds then play to its end.
#include <algorithm>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/runtime/game.hpp"
#include "kernel/runtime/migration.hpp"

namespace holm::kernel {
namespace {

// An earlier build may not be able to read what its successor has saved.
void restore_states(const Fallback& fallback, v1::Save& history) {
  const auto is_brought_back = [&](const v1::Save::PrivateState& state) {
    return fallback.packages.contains(state.package());
  };
  auto& states = *history.mutable_states();
  states.erase(std::remove_if(states.begin(), states.end(), is_brought_back), states.end());
  for (const v1::Save::PrivateState& state : fallback.history.states()) {
    if (is_brought_back(state)) *states.Add() = state;
  }
}

}  // namespace

void Game::note_trials() {
  for (Seat& seat : seats_) {
    const std::string& name = seat.plugin->name();
    seat.is_on_trial = fallbacks_.covers(name) || (trial_ && trial_->on_trial.contains(name));
    if (!seat.is_on_trial) seat.trial_failure.clear();
  }
}

bool Game::fall_back() {
  if (trial_) confirm_swap();
  Seat& seat = *std::ranges::find_if(seats_, [](const Seat& each) { return !each.verdict().ok(); });
  const std::string cause(seat.verdict().message());
  seat.trial_failure.clear();
  Fallback fallback = fallbacks_.take(seat.plugin->name());

  // A swap that is on its way begins again afterwards.
  audition_.reset();
  const absl::Status status = return_to(fallback);
  audition_.reset();
  note_trials();
  if (status.ok()) {
    host_.console.report(absl::StrCat(
        "a swap has failed its trial, so the old build is back for ",
        absl::StrJoin(fallback.packages, ", "),
        fallback.world ? absl::StrCat(". It cannot read the migrated data, so the world is back at "
                                      "tick ",
                                      ticks(), " too")
                       : "",
        ": ", cause));
  } else {
    host_.console.report(absl::StrCat(
        "a swap has failed its trial, but the old build cannot come back: ", status.message()));
  }
  start_world();
  return status.ok() && fallback.world;
}

absl::Status Game::return_to(Fallback& fallback) {
  ecs::World& world = state_->world;
  const absl::StatusOr<ecs::Registry> types =
      fallback.types_to_return_to(world.registry(), fallback.is_whole(lineup_->spec));
  if (!types.ok()) return types.status();
  audition_.emplace(
      fallback.spec_to_return_to(lineup_->spec), host_,
      Audition::Present{seats_, *types, lineup_, world.registry(), clock_.rate(), spec_});
  if (absl::Status status = await_audition(); !status.ok()) return status;
  absl::StatusOr<Migration> migration =
      fallback.world ? Migration()
                     : Migration::prepare(world, *audition_->registry, audition_->lineup->plan,
                                          Migration::Way::kBack);
  if (!migration.ok()) return migration.status();

  for (Seat& seat : seats_) {
    if (!fallback.world && retires(seat) && !fallback.packages.contains(seat.plugin->name()))
      plan_->run_save_hook(seat).IgnoreError();
  }
  Trial change{.lineup = *std::move(lineup_),
               .history = fallback.world ? fallback.history : history()};
  restore_states(fallback, change.history);
  exchange_seats(change);
  for (Seat& seat : change.retired) departures_.add(std::move(seat.plugin));

  if (fallback.world) {
    ecs::TypeSet all(world.registry().size());
    std::iota(all.begin(), all.end(), 0);
    turn_away_posts(all);
    world.empty_and_retype(*std::move(audition_->registry));
    restore(std::move(*fallback.world), change.history);
    // What the others remember is of a time that has not been.
    for (Seat& seat : seats_) {
      if (seat.is_prepared() && !seat.plugin->is_external()) seat.restart();
    }
  } else {
    turn_away_posts(migration->changed());
    migration->begin(world, *std::move(audition_->registry));
  }
  has_changed_layouts_ |= fallback.world || !migration->changed().empty();
  install(*std::move(audition_->lineup), change.history);
  complain(migration->finish(world, lineup_->plan, seats_, *runner_));
  return absl::OkStatus();
}

}  // namespace holm::kernel
