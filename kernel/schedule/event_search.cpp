#include "kernel/schedule/event_search.hpp"

#include <algorithm>

namespace holm::ecs {
namespace {

// One failure may be a kill from outside.
constexpr int kFailuresToBeSure = 2;

}  // namespace

EventSearch::EventSearch(Failure failure)
    : failure_(failure), tries_none_(failure.runs_without_events) {
  if (tries_none_) return;
  bad_ = failure.events;
  failures_ = kFailuresToBeSure;
  choose_next();
}

void EventSearch::note(bool succeeded) {
  if (tries_none_) {
    is_over_ = !succeeded && ++failures_ == kFailuresToBeSure;
    if (succeeded) *this = EventSearch({failure_.events, false, failure_.failed_last_time});
    return;
  }
  if (succeeded) {
    good_ = batch_.length;
    step_ *= 2;
    if (bad_ == good_) bad_.reset();
  } else {
    failures_ = bad_ == batch_.length ? failures_ + 1 : 1;
    bad_ = batch_.length;
  }
  choose_next();
}

void EventSearch::choose_next() {
  if (bad_ == good_ + 1 && failures_ >= kFailuresToBeSure) {
    batch_.left_out.push_back(good_++);
    bad_.reset();
    step_ = 1;
  }
  const std::size_t found = batch_.left_out.size();
  is_over_ = good_ == failure_.events || found == kMostFound ||
             (found == good_ && found == kMostWithoutSuccess);
  const std::uint64_t furthest = bad_ ? (good_ + *bad_ + 1) / 2 : failure_.events;
  batch_.length = is_over_ ? good_ : std::min(good_ + step_, furthest);
}

std::optional<EventBatch> EventSearch::result() const {
  if (tries_none_) return std::nullopt;
  // Where each of several fails, the cause may be in the tick, and gone in the next.
  const std::size_t found = batch_.left_out.size();
  const bool blames_system =
      found == kMostWithoutSuccess || (found > 1 && !failure_.failed_last_time);
  return batch_.size() == 0 && blames_system ? std::nullopt : std::optional(batch_);
}

}  // namespace holm::ecs
