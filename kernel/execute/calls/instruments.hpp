// What can be attached to the running of a game to debug it. kernel/debug has the implementations.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "kernel/execute/calls/call.hpp"

namespace holm::kernel {

/// Keeps what it takes to repeat a call that fails for good.
class CrashRecorder {
 public:
  virtual ~CrashRecorder() = default;

  /// It is described, and about to be sent.
  virtual void on_start(Call& call) = 0;
  /// It may take the call's answer.
  virtual void on_answer(Call& call, const v1::Answer& sent) = 0;
  /// Before the rollback. Nothing unless this may have been the last attempt.
  virtual std::optional<v1::Capsule> capsule_for(Call& call, const Fault& fault) = 0;
  /// It was the last.
  virtual void write(v1::Capsule capsule, const BoundSystem& system) = 0;
};

/// Checks the results of runs. With one, the runs of a wave go one at a time.
class RunChecker {
 public:
  virtual ~RunChecker() = default;

  /// Before the first attempt at one run, or at the calls of one transaction.
  virtual void before(std::span<Job> jobs) = 0;
  /// The job is answered, and not yet committed.
  virtual void after(const Job& job) = 0;
};

/// Either may be null.
struct Instruments {
  std::unique_ptr<CrashRecorder> crash_recorder;
  std::unique_ptr<RunChecker> checker;
};

}  // namespace holm::kernel
