// Finds the events that keep a run from succeeding, by trying it with fewer of them.
//
// Each try has the first so many events, less those found already. So an event that fails only
// after an earlier one is found too, and the tries that succeed, which cost no restart, are many.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace holm::ecs {

/// Some of a system's unread events, counted through its types of events in order.
struct EventBatch {
  std::uint64_t length = 0;             ///< The rest stay unread.
  std::vector<std::uint64_t> left_out;  ///< Rising, and each below `length`.

  [[nodiscard]] std::uint64_t size() const { return length - left_out.size(); }
};

class EventSearch {
 public:
  /// It stops after so many, and the events behind them wait for the next run.
  static constexpr std::size_t kMostFound = 64;
  /// If so many fail and none succeeds, the fault is the system's and not theirs.
  static constexpr std::size_t kMostWithoutSuccess = 8;

  struct Failure {
    std::uint64_t events;  ///< At least 1. The run has failed for good with them all.
    bool runs_without_events;
    bool failed_last_time;  ///< Its last run was skipped too.
  };

  explicit EventSearch(Failure failure);

  /// What to try; null once the search is over.
  [[nodiscard]] const EventBatch* next() const { return is_over_ ? nullptr : &batch_; }
  void note(bool succeeded);

  /// What the run succeeds with. Nothing if no event is to blame, so that all should wait.
  [[nodiscard]] std::optional<EventBatch> result() const;

 private:
  void choose_next();

  Failure failure_;
  EventBatch batch_;
  bool tries_none_;
  std::uint64_t good_ = 0;            // The batch of this length succeeds,
  std::optional<std::uint64_t> bad_;  // and that of this one has failed,
  int failures_ = 0;                  // so many times.
  std::uint64_t step_ = 1;
  bool is_over_ = false;
};

}  // namespace holm::ecs
