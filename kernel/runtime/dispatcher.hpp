// The calls that are in flight: it sends runs, passes asks on, and takes in the answers. It changes
// nothing that was committed, and leaves what to do about a fault to its caller.
//
// A plugin works on one call at a time. One that waits for an answer can be asked in turn, so each
// has a stack of calls. The newest call of all is always on top of its stack, so asks cannot
// deadlock.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernel/files/trace.hpp"
#include "kernel/host/host.hpp"
#include "kernel/runtime/capture.hpp"
#include "kernel/runtime/job.hpp"

namespace holm::kernel {

/// A plugin whose process has failed, and is gone.
struct Casualty {
  Seat* seat;
  Fault fault;
  /// What it was running, and for which job; both null if it died idle.
  BoundSystem* culprit = nullptr;
  Job* job = nullptr;
  /// Its job was void already, so it may have failed only for want of an answer.
  bool was_misled = false;
  /// If this may have been the last attempt at the run, and capsules are wanted. It lacks the
  /// build's files.
  std::optional<v1::Capsule> capsule;
};

class Dispatcher {
 public:
  /// Called again and again while a debugger holds the game up. It answers what tools can be
  /// answered, and says whether the game is to end.
  using WhileHeld = std::function<bool()>;

  Dispatcher(Host& host, GameState& state, Seats& seats, Trace& trace, bool makes_capsules,
             WhileHeld while_held)
      : host_(host),
        state_(state),
        seats_(seats),
        trace_(trace),
        makes_capsules_(makes_capsules),
        while_held_(std::move(while_held)) {}

  /// With no call in flight, after the seats have changed.
  void reseat() { desks_.assign(seats_.size(), {}); }

  /// Starts waiting jobs, at most `limit` at a time and none after a casualty, and returns as soon
  /// as no call is in flight. Their plugins are ready.
  void fly(std::span<Job> jobs, std::size_t limit);

  /// With no call in flight: waits for something to happen, at most until `deadline`, and takes it
  /// in.
  void tend(Instant deadline);

  /// Ends a plugin's process for a cause that the caller has found.
  void fail(Seat& seat, std::string cause);

  std::vector<Casualty> casualties;
  /// What the backend has sent, until someone takes it.
  std::optional<v1::Frame> frame;

 private:
  struct Answer {
    std::optional<std::string> values;
    std::uint64_t rows = 0;
    std::string reason;
    std::optional<ecs::TypeId> type;
  };
  struct Call {
    BoundSystem* system;
    Job* job;
    bool is_asked = false;
    std::weak_ptr<Call> asker;
    std::uint64_t random = 0;
    std::string arguments;
    std::uint64_t rows = 0;

    std::uint64_t id = 0;
    Instant started;
    Plugin::Allowance time_left = Plugin::Allowance();  // Waiting for an answer uses none.
    std::uint64_t inbox_start = 0;
    std::uint64_t inbox_end = 0;
    std::uint64_t asks = 0;
    bool is_asking = false;
    std::optional<Answer> answer;

    // For a capsule.
    std::optional<v1::Capsule::Call> captured;
    std::vector<std::pair<v1::Answer, Answer>> answers;
    std::uint64_t answer_bytes = 0;
  };
  struct Desk {
    std::vector<std::shared_ptr<Call>> stack;
    std::deque<std::shared_ptr<Call>> queue;  // Asks that wait for their turn.
  };

  Desk& desk_of(const Seat& seat);
  [[nodiscard]] bool is_busy() const;
  [[nodiscard]] std::chrono::nanoseconds deadline_of(const BoundSystem& system) const;
  void start_jobs(std::span<Job> jobs, std::size_t limit);
  v1::ToPlugin& describe(Call& call);
  void start(const std::shared_ptr<Call>& call);
  void resume(Call& call, const v1::ToPlugin& message);
  void pass_on(Seat& seat);
  void wait(Instant deadline);
  void collect();
  void take(Seat& seat, const v1::FromPlugin& message);
  absl::Status finish(Call& call, const v1::Done& done);
  absl::Status ask(const std::shared_ptr<Call>& call, const v1::Ask& ask);
  void lose(Seat& seat, Fault fault);
  void bear_with_debuggers();

  // These are in dispatcher_capsules.cpp.
  [[nodiscard]] v1::Capsule::Call capture(const Call& call, Moment moment) const;
  void capture_if_last_attempt(Call& call) const;
  void keep_answer(Call& call, const v1::Answer& sent) const;
  std::optional<v1::Capsule> capsule_for(Call& call, const Fault& fault);

  Host& host_;
  GameState& state_;
  Seats& seats_;
  Trace& trace_;
  bool makes_capsules_;
  WhileHeld while_held_;
  std::vector<Desk> desks_;  // By seat.
  std::uint64_t last_id_ = 0;
};

}  // namespace holm::kernel
