// One Run message, from its sending to its Done: an attempt at a job, or at answering an ask.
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

  /// Fills the plugin's inbox. The message is valid until its system is next described.
  v1::ToPlugin& describe();

  BoundSystem* system;
  Job* job;
  bool is_asked = false;
  std::weak_ptr<Call> asker;
  std::uint64_t random = 0;
  std::string arguments;
  std::uint64_t rows = 0;

  std::uint64_t id = 0;
  Instant started;
  TimeBudget time_left = TimeBudget();  ///< Waiting for an answer uses none.
  std::uint64_t inbox_start = 0;
  std::uint64_t inbox_end = 0;
  std::uint64_t asks = 0;
  bool is_asking = false;
  std::optional<Answer> answer;

  // The CrashRecorder's.
  std::optional<v1::Capsule::Call> captured;
  std::vector<std::pair<v1::Answer, Answer>> answers;
  std::uint64_t answer_bytes = 0;
};

}  // namespace holm::kernel
