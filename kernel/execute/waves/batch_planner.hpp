// Decides what each plugin is sent next: a run of the present wave, and with it those of its later
// runs that are sure to give the result that they would give in their own waves.
//
// A run can follow in a batch if all that it depends on, among the runs that the plan has before
// it, is over or is in the same batch. The plugin stops a batch after a run with output, so a
// follower may count on the earlier runs of its batch having sent no event and no command. It
// cannot count on what only the kernel does after a run: marking changes, and testing conditions.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "kernel/execute/waves/planned_run.hpp"

namespace holm::kernel {

class BatchPlanner {
 public:
  /// A system's first runs go alone, which lets the audit find a stray write that every run makes.
  static constexpr std::uint64_t kRunsAlone = 4;

  BatchPlanner(const GameState& state, std::size_t slots) : state_(state), slots_(slots) {}

  /// Jobs for the wave that begins at `first`; none once all its runs are over. Runs that are not
  /// due become over. Unless `may_batch`, no job has followers.
  std::vector<Job> plan(std::span<PlannedRun> runs, std::size_t first, bool may_batch);

 private:
  /// What a run has to wait for: nothing, the earlier runs of one job, or something else.
  struct Blocker {
    static constexpr std::uint32_t kNothing = std::numeric_limits<std::uint32_t>::max();
    static constexpr std::uint32_t kOther = kNothing - 1;

    void add(Blocker other) {
      job = job == kNothing || job == other.job ? other.job : other.job == kNothing ? job : kOther;
    }
    [[nodiscard]] bool allows(std::uint32_t own) const { return job == kNothing || job == own; }

    std::uint32_t job = kNothing;
  };
  struct TypeUse {
    Blocker writers;
    Blocker users;  // Writers too.
    Blocker senders;
  };
  struct SlotUse {
    std::uint32_t open_job = Blocker::kNothing;  // It can take followers.
    bool has_batch = false;
    bool is_asked = false;
  };

  void plan_present(std::span<PlannedRun> wave);
  /// Returns whether it has joined a batch.
  bool plan_later(PlannedRun& run);
  void note_asks(std::span<const PlannedRun> wave);
  void follow(const PlannedRun& run);
  void open(const PlannedRun& run, std::uint32_t job);
  void close(const PluginSlot& slot);
  /// The run is yet to come, and whatever depends on it has to wait for `blocker`.
  void block(const PlannedRun& run, Blocker blocker);

  [[nodiscard]] bool can_batch(const PlannedRun& run) const;
  [[nodiscard]] bool needs_kernel_first(const BoundSystem& system) const;
  /// What could make a system due that is not so now.
  [[nodiscard]] Blocker waker_of(const BoundSystem& system) const;
  [[nodiscard]] Blocker blocker_of(const PlannedRun& run) const;
  [[nodiscard]] Blocker order_of(const PlannedRun& run) const;

  const GameState& state_;
  std::vector<SlotUse> slots_;
  std::vector<TypeUse> types_;
  std::vector<Blocker> runs_;  // By position, from first_ on.
  const PlannedRun* all_ = nullptr;
  std::size_t first_ = 0;
  Blocker structure_;       // Those of earlier waves that may have commands.
  Blocker next_structure_;  // With those of the wave that is being looked at.
  std::vector<Job> jobs_;
  std::size_t open_jobs_ = 0;
  bool may_batch_ = false;
};

}  // namespace holm::kernel
