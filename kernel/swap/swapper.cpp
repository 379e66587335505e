#include "kernel/swap/swapper.hpp"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/swap/revert.hpp"

namespace holm::kernel {
namespace {

using std::chrono::steady_clock;

double seconds_since(Instant start) {
  return std::chrono::duration<double>(steady_clock::now() - start).count();
}

absl::Status refusal(const absl::Status& cause) { return absl::AbortedError(cause.message()); }

}  // namespace

void Swapper::request(const v1::GameSpec& spec, const Reply<v1::SwapReply>& reply) {
  if (tick_rate_of(spec) != game_.clock.rate() ||
      spec.faults().no_rollback() != game_.spec.faults().no_rollback()) {
    return reply(
        absl::AbortedError("the tick rate and `rollback` cannot change while the game runs"));
  }
  game_.host.folder.refresh();
  requests_.push_back({spec, std::hash<std::string>()(spec.SerializeAsString()), reply});
}

bool Swapper::advance() {
  while (!requests_.empty()) {
    if (!pending_) {
      if (trial_reply_) return false;
      if (trial_ && trial_digest_ == requests_.front().digest &&
          std::ranges::none_of(
              game_.slots, [](const PluginSlot& slot) { return slot.plugin->has_lost_build(); })) {
        requests_.front().reply(v1::SwapReply());
        requests_.pop_front();
        continue;
      }
      if (trial_) confirm();
      pending_.emplace(
          requests_.front().spec, game_.host,
          PendingBuild::Present{game_.slots, game_.world().registry(), game_.config,
                                game_.world().registry(), game_.clock.rate(), game_.spec});
    }
    const absl::StatusOr<bool> is_ready = pending_->advance();
    if (is_ready.ok()) return *is_ready;
    pending_.reset();
    requests_.front().reply(refusal(is_ready.status()));
    requests_.pop_front();
  }
  return false;
}

Instant Swapper::next_deadline() const {
  return pending_ ? pending_->next_deadline() : Instant::max();
}

void Swapper::take_over_if_ready(bool is_paused) {
  if (advance()) {
    const Request request = std::move(requests_.front());
    requests_.pop_front();
    const absl::Status status = take_over(request);
    pending_.reset();
    if (!status.ok()) request.reply(refusal(status));
  }
  if (!trial_reply_) return;
  const PluginSlot* const backend = game_.backend();
  if (trial_->packages().empty()) {
    confirm();
  } else if (is_paused || game_.awaits_guest() ||
             (backend != nullptr && backend->is_quarantined())) {
    announce();
  }
}

absl::Status Swapper::take_over(const Request& request) {
  const Instant start = steady_clock::now();
  absl::StatusOr<Migration> migration =
      Migration::prepare(game_.world(), *pending_->registry, pending_->config->plan);
  if (!migration.ok()) return migration.status();
  trial_.emplace(game_, *pending_, *migration);
  mark_trials();
  if (absl::Status status = trial_->start(*migration); !status.ok()) {
    roll_back();
    return status;
  }
  has_changed_layouts_ |= trial_->changes_layouts();
  game_.report_undeclared_types(false);
  trial_->report().set_pause_seconds(seconds_since(start));
  trial_digest_ = request.digest;
  trial_reply_ = request.reply;
  return absl::OkStatus();
}

std::optional<std::vector<v1::Post>> Swapper::end_first_tick(
    const v1::PlayedFrame& frame, const std::vector<PostResult>& results) {
  if (!trial_) return std::nullopt;
  trial_->note_posts(frame, results);
  const absl::Status status = trial_->status();
  if (status.ok()) {
    if (frame.ticks() > 0) confirm();
    return std::nullopt;
  }
  std::vector<v1::Post> posts = roll_back();
  if (trial_reply_) {
    std::exchange(trial_reply_, nullptr)(refusal(status));
  } else {
    game_.host.console.report("the last swap has failed its first tick, so the old build is back");
  }
  return posts;
}

void Swapper::announce() {
  for (const std::string& name : trial_->report().swapped()) ++find_slot(game_.slots, name)->swaps;
  std::exchange(trial_reply_, nullptr)(trial_->report());
}

void Swapper::confirm() {
  const Instant start = steady_clock::now();
  if (Fallback fallback = trial_->confirm(); !fallback.packages.empty())
    fallbacks_.add(std::move(fallback));
  v1::SwapReply& report = trial_->report();
  report.set_pause_seconds(report.pause_seconds() + seconds_since(start));
  if (trial_reply_) announce();
  trial_.reset();
  mark_trials();
}

std::vector<v1::Post> Swapper::roll_back() {
  std::vector<v1::Post> posts = trial_->roll_back();
  trial_.reset();
  mark_trials();
  return posts;
}

bool Swapper::fall_back() {
  if (trial_) confirm();
  PluginSlot& slot = *std::ranges::find_if(
      game_.slots, [](const PluginSlot& each) { return !each.trial_status().ok(); });
  const std::string cause(slot.trial_status().message());
  slot.trial_failure.clear();
  Fallback fallback = fallbacks_.take(slot.plugin->name());

  // A swap that is on its way begins again afterwards.
  pending_.reset();
  const absl::StatusOr<bool> has_changed_layouts = revert_to(fallback, game_, fallbacks_);
  const absl::Status& status = has_changed_layouts.status();
  mark_trials();
  if (status.ok()) {
    has_changed_layouts_ |= *has_changed_layouts;
    game_.host.console.report(absl::StrCat(
        "a swap has failed its trial, so the old build is back for ",
        absl::StrJoin(fallback.packages, ", "),
        fallback.world ? absl::StrCat(". It cannot read the migrated data, so the world is back at "
                                      "tick ",
                                      game_.ticks(), " too")
                       : "",
        ": ", cause));
  } else {
    game_.host.console.report(absl::StrCat(
        "a swap has failed its trial, but the old build cannot come back: ", status.message()));
  }
  game_.start_world();
  return status.ok() && fallback.world;
}

void Swapper::drop_proven() {
  if (fallbacks_.empty()) return;
  fallbacks_.drop_proven(game_.slots);
  mark_trials();
}

void Swapper::forget_world() {
  fallbacks_.forget_world();
  mark_trials();
}

void Swapper::settle() {
  if (trial_) confirm();
  pending_.reset();
}

void Swapper::mark_trials() {
  fallbacks_.mark_trials(game_.slots, trial_ ? trial_->packages() : std::set<std::string>());
}

}  // namespace holm::kernel
