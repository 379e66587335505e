// One Run or Batch, from its sending to its Done: an attempt at a job, or at answering an ask.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "holm/v1/capsule.pb.h"
#include "kernel/execute/calls/job.hpp"

namespace holm::kernel {

struct Call {
  struct Answer {
    std::optional<std::string> values;
    std::uint64_t rows = 0;
    std::string reason;
    std::optional<ecs::TypeId> type;
  };

  /// Fills the plugin's inbox, and announces segments. The message is valid until the plugin's next
  /// call is described.
  v1::ToPlugin& describe();
  /// Only the run of `system`, with no segments.
  void describe(v1::Run& run);
  /// Makes `nth` and `system` those of the run with the id. False if the call has none.
  bool move_to(std::uint64_t run_id);

  BoundSystem* system;  ///< In a batch, the last that is known to have begun.
  Job* job;
  bool is_asked = false;
  std::weak_ptr<Call> asker;
  std::uint64_t random = 0;
  std::string arguments;
  std::uint64_t rows = 0;

  std::size_t runs = 1;  ///< More in a batch.
  std::size_t nth = 0;
  std::uint64_t id = 0;  ///< Of the first run.
  Instant started;
  TimeBudget time_left = TimeBudget();  ///< Waiting for an answer uses none.
  std::uint64_t inbox_start = 0;
  std::uint64_t inbox_end = 0;
  std::uint64_t asks = 0;
  bool is_asking = false;
  std::optional<Answer> answer;

  // The CrashRecorder's.
  std::optional<v1::Run> sent;
  std::optional<v1::Capsule::Call> captured;
  std::vector<std::pair<v1::Answer, Answer>> answers;
  std::uint64_t answer_bytes = 0;
};

}  // namespace holm::kernel
