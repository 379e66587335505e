// Swaps. An audition runs beside the game. Its newcomers take over between two frames, on trial,
// and the first frame with a tick either confirms them or is played again by those that they
// replaced. The trial then goes on without those processes; see fallbacks.hpp.
#include <algorithm>

#include "kernel/runtime/game.hpp"
#include "kernel/runtime/migration.hpp"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

double seconds_since(Instant start) {
  return std::chrono::duration<double>(steady_clock::now() - start).count();
}

absl::Status refusal(const absl::Status& cause) { return absl::AbortedError(cause.message()); }

}  // namespace

void Game::answer(const v1::SwapRequest& request, const Reply<v1::SwapReply>& reply) {
  const v1::GameSpec& game = request.game();
  if (tick_rate_of(game) != clock_.rate() ||
      game.faults().no_rollback() != spec_.faults().no_rollback()) {
    return reply(
        absl::AbortedError("the tick rate and `rollback` cannot change while the game runs"));
  }
  host_.folder.look();
  swaps_.push_back({game, std::hash<std::string>()(game.SerializeAsString()), reply});
}

bool Game::advance_audition() {
  while (!swaps_.empty()) {
    if (!audition_) {
      if (trial_ && trial_->reply) return false;
      if (trial_ && trial_->digest == swaps_.front().digest &&
          std::ranges::none_of(seats_,
                               [](const Seat& seat) { return seat.plugin->has_lost_build(); })) {
        swaps_.front().reply(v1::SwapReply());
        swaps_.pop_front();
        continue;
      }
      if (trial_) confirm_swap();
      audition_.emplace(swaps_.front().game, host_,
                        Audition::Present{seats_, world().registry(), lineup_, world().registry(),
                                          clock_.rate(), spec_});
    }
    const absl::StatusOr<bool> is_ready = audition_->advance();
    if (is_ready.ok()) return *is_ready;
    audition_.reset();
    swaps_.front().reply(refusal(is_ready.status()));
    swaps_.pop_front();
  }
  return false;
}

void Game::tend_swaps() {
  if (advance_audition()) {
    const WantedSwap swap = std::move(swaps_.front());
    swaps_.pop_front();
    const absl::Status status = take_over(swap);
    audition_.reset();
    if (!status.ok()) swap.reply(refusal(status));
  }
  if (!trial_ || !trial_->reply) return;
  const Seat* const source = backend();
  if (trial_->on_trial.empty()) {
    confirm_swap();
  } else if ((direction_.paused && direction_.steps.empty()) || awaits_guest() ||
             (source != nullptr && source->is_quarantined())) {
    announce_swap();
  }
}

bool Game::retires(const Seat& seat) const {
  const std::string& name = seat.plugin->name();
  return std::ranges::count(audition_->lineup->members, name, &Lineup::Member::name) == 0 ||
         find_seat(audition_->newcomers, name) != nullptr;
}

void Game::exchange_seats(Trial& trial) {
  if (const Seat* const source = backend(); source != nullptr && retires(*source))
    runner_->take_frame();
  for (auto seat = seats_.begin(); seat != seats_.end();) {
    const auto each = seat++;
    if (!retires(*each)) continue;
    if (find_seat(audition_->newcomers, each->plugin->name()) == nullptr)
      trial.report.add_removed(each->plugin->name());
    trial.retired.splice(trial.retired.end(), seats_, each);
  }
  for (Seat& seat : audition_->newcomers) admit(seat, trial);
  seats_.splice(seats_.end(), audition_->newcomers);
}

absl::Status Game::take_over(const WantedSwap& swap) {
  const Instant start = steady_clock::now();
  ecs::World& world = state_->world;
  Audition& audition = *audition_;
  absl::StatusOr<Migration> migration =
      Migration::prepare(world, *audition.registry, audition.lineup->plan);
  if (!migration.ok()) return migration.status();
  turn_away_posts(migration->changed());

  const auto is_renamed = [&](const Seat& seat) {
    return std::ranges::any_of(seat.plugin->spec().former_names(), [&](const std::string& former) {
      return find_seat(seats_, former) != nullptr;
    });
  };
  const bool is_reversible =
      migration->is_reversible() && std::ranges::none_of(audition.newcomers, is_renamed);
  // A hook that fails has taken its state with it, which must not hold up the build that mends it.
  for (Seat& seat : seats_) {
    if (retires(seat) || !is_reversible) plan_->run_save_hook(seat).IgnoreError();
  }
  Trial& trial = trial_.emplace(Trial{.lineup = *std::move(lineup_),
                                      .history = history(),
                                      .record = runner_->record,
                                      .changed = migration->changed(),
                                      .is_reversible = is_reversible});
  // A swap that brings only scenes cannot fail, and should not cost a copy of the world.
  if (!audition.newcomers.empty() ||
      trial.lineup.spec.SerializeAsString() != audition.lineup->spec.SerializeAsString())
    trial.world = ecs::take_snapshot(world, ecs::Transient::kIncluded);

  exchange_seats(trial);
  trial.types = migration->begin(world, *std::move(audition.registry));
  install(*std::move(audition.lineup), trial.history);

  absl::Status status = migration->finish(world, lineup_->plan, seats_, *runner_);
  if (status.ok()) {
    for (const std::string& name : trial.newcomers) runner_->prepare(*find_seat(seats_, name));
    status = verdict();
  }
  if (status.ok() && trial.world) status = plan_->run_start_hooks();
  if (status.ok()) status = verdict();
  if (!status.ok()) {
    take_back();
    return status;
  }
  for (std::string& name : migration->migrated()) trial.report.add_migrated(std::move(name));
  has_changed_layouts_ |= !trial.changed.empty();
  report_undeclared_types(false);
  trial.report.set_tick(ticks());
  trial.report.set_pause_seconds(seconds_since(start));
  trial.digest = swap.digest;
  trial.reply = swap.reply;
  return absl::OkStatus();
}

void Game::admit(Seat& seat, Trial& trial) {
  const std::string& name = seat.plugin->name();
  trial.newcomers.push_back(name);
  const Seat* const former = find_seat(trial.retired, name);
  const bool is_same_build = former != nullptr && former->has_spec(seat.plugin->spec());
  if (former == nullptr) {
    trial.report.add_added(name);
  } else {
    if (!is_same_build) trial.report.add_swapped(name);
    seat.skipped_runs = former->skipped_runs;
    seat.swaps = former->swaps;
    seat.run_time = former->run_time;
    seat.former_restarts = former->status().restarts();
  }
  // One that was broken already must not hold up every swap of the others.
  if (!is_same_build || !former->is_quarantined()) trial.on_trial.insert(name);
  if (is_same_build) seat.proven = former->proven;
}

void Game::turn_away_posts(const ecs::TypeSet& changed) {
  std::erase_if(direction_.posted, [&](const Direction::Posted& posted) {
    const bool is_stale = std::ranges::any_of(posted.request.posts(), [&](const v1::Post& post) {
      return has_values_of(post, changed, *state_);
    });
    if (is_stale) {
      const std::string cause = "a post is dropped, since a swap has changed its type";
      if (!posted.request.wait()) runner_->report_once(cause);
      posted.reply(absl::AbortedError(cause));
    }
    return is_stale;
  });
}

absl::Status Game::verdict() const {
  absl::Status status;
  for (const std::string& name : trial_->on_trial)
    status.Update(find_seat(seats_, name)->verdict());
  return status;
}

void Game::judge_trial(const v1::PlayedFrame& frame, const std::vector<PostResult>& results) {
  for (int i = 0; i < frame.posts_size(); ++i) {
    if (results[i].kind() == PostResult::KIND_APPLIED &&
        !has_values_of(frame.posts(i), trial_->changed, *state_))
      trial_->posts.push_back(frame.posts(i));
  }
  const absl::Status status = verdict();
  if (status.ok()) {
    if (frame.ticks() > 0) confirm_swap();
    return;
  }
  const Reply<v1::SwapReply> reply = trial_->reply;
  take_back();
  if (reply) {
    reply(refusal(status));
  } else {
    host_.console.report("the last swap has failed its first tick, so the old build is back");
  }
  run_systems(frame);
}

void Game::announce_swap() {
  for (const std::string& name : trial_->report.swapped()) ++find_seat(seats_, name)->swaps;
  std::exchange(trial_->reply, nullptr)(trial_->report);
}

void Game::confirm_swap() {
  const Instant start = steady_clock::now();
  Fallback fallback{.spec = std::move(trial_->lineup.spec),
                    .types = std::move(trial_->types.registry),
                    .history = std::move(trial_->history),
                    .world = trial_->is_reversible ? std::nullopt : std::move(trial_->world),
                    .next_spec = lineup_->spec.SerializeAsString()};
  fallback.packages.insert(trial_->report.swapped().begin(), trial_->report.swapped().end());
  fallback.packages.insert(trial_->report.added().begin(), trial_->report.added().end());
  for (const v1::PluginSpec& plugin : fallback.spec.plugins())
    fallback.pinned_builds.push_back(pin_build(plugin, host_));
  if (!fallback.packages.empty()) fallbacks_.add(std::move(fallback));

  for (Seat& seat : trial_->retired) departures_.add(std::move(seat.plugin));
  trial_->retired.clear();
  trial_->types = {};
  trial_->world.reset();
  trial_->report.set_pause_seconds(trial_->report.pause_seconds() + seconds_since(start));
  if (trial_->reply) announce_swap();
  trial_.reset();
  note_trials();
}

void Game::restore(ecs::Snapshot world, const v1::Save& history) {
  complain(ecs::restore(state_->world, std::move(world)));
  state_->tick = history.tick();
  state_->seed = history.seed();
  state_->steering.clear();
}

void Game::take_back() {
  Trial trial = *std::exchange(trial_, std::nullopt);
  turn_away_posts(trial.changed);
  const Seat* const failed_backend = backend();
  seats_.remove_if([&](const Seat& seat) {
    const bool is_new = std::ranges::count(trial.newcomers, seat.plugin->name()) > 0;
    if (is_new && &seat == failed_backend) runner_->take_frame();
    return is_new;
  });
  seats_.splice(seats_.end(), trial.retired);

  state_->world.empty_and_retype(std::move(trial.types));
  restore(*std::move(trial.world), trial.history);
  runner_->record = trial.record;
  install(std::move(trial.lineup), trial.history);
  for (const v1::Post& post : trial.posts) {
    if (const absl::StatusOr<PostAction> action = read(post); action.ok()) (*action)();
  }
}

}  // namespace holm::kernel
