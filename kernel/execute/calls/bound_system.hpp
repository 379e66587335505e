// A system tied to its plugin and the world: it knows what each run sees, and commits it.
#pragma once

#include <cstdint>
#include <vector>

#include "holm/v1/plugin.pb.h"
#include "kernel/execute/calls/bound_query.hpp"
#include "kernel/execute/calls/game_state.hpp"
#include "kernel/execute/calls/plugin_slot.hpp"
#include "kernel/schedule/composition.hpp"
#include "kernel/schedule/event_search.hpp"

namespace holm::kernel {

/// A system's share of the ids that its wave can spawn; see holm/layout/entity.hpp.
struct Lane {
  std::uint32_t index = 0;
  std::uint32_t count = 0;
};

/// By query; nothing for one that may have written all its rows. It may be short.
using WrittenRows = std::vector<std::optional<BoundQuery::WrittenRows>>;

class BoundSystem {
 public:
  /// Cursors that the world lacks start at now.
  BoundSystem(const ecs::Composition::Member& member, std::uint32_t id, PluginSlot& slot,
              GameState& state);

  BoundSystem(const BoundSystem&) = delete;
  BoundSystem& operator=(const BoundSystem&) = delete;

  /// Whether its period, its conditions and its events call for a run now.
  [[nodiscard]] bool is_due() const;
  /// All but the one that makes it a system of a transition.
  [[nodiscard]] bool do_conditions_hold() const;
  /// Moves past its events and removals, if it is for a state that the game is not in.
  void pass_if_out_of_state();

  /// The state of the random generator for its next run, or one some runs later.
  [[nodiscard]] std::uint64_t random(std::uint64_t runs_ahead = 0) const;

  /// Describes the world for a run, and adds its events to the inbox. Unless `is_whole`, it leaves
  /// out the chunks that the process has from an earlier run.
  void describe_run(Lane lane, const std::optional<ecs::EventBatch>& events, bool is_whole,
                    v1::Run& run);
  /// For a batch: whether the process can repeat a Run that it has kept, with no description.
  bool can_repeat();
  /// For a batch: sets Run.keep, if that may save later descriptions.
  void ask_to_keep(v1::Run& run);
  /// The process has not used the last description.
  void forget_description();

  /// Calls `visit` with each ecs::ColumnRef that the last run was given to write or, for a query
  /// whose rows it has `reported`, with each ecs::RowsRef of those.
  template <typename Visit>
  void for_each_written(const WrittenRows& reported, const Visit& visit) const {
    auto column = written_.begin();
    std::vector<ecs::RowsRef> refs;
    for (std::size_t q = 0; q < reported.size(); ++q) {
      const auto end = column + std::ssize(queries_[q].written());
      reported[q] ? queries_[q].list(*reported[q], refs) : void(std::for_each(column, end, visit));
      column = end;
    }
    std::for_each(column, written_.end(), visit);
    std::for_each(refs.begin(), refs.end(), visit);
  }

  /// Keeps the run's writes, and moves past what it saw.
  void commit(const std::optional<ecs::EventBatch>& events = std::nullopt,
              const WrittenRows& reported = {});
  /// Moves past those events alone.
  void pass(const ecs::EventBatch& events);
  [[nodiscard]] std::uint64_t unread_events() const;
  /// Whether it would be due if it had none.
  [[nodiscard]] bool runs_without_events() const;
  /// One of them, with its type and its fields.
  [[nodiscard]] std::string describe_event(std::uint64_t position) const;
  /// How many a full backlog has dropped since the last call.
  std::uint64_t take_overflow();

  [[nodiscard]] const std::string& name() const { return system_.name; }
  [[nodiscard]] const ecs::System& declaration() const { return system_; }
  /// With what the systems that it asks read.
  [[nodiscard]] const ecs::Footprint& footprint() const { return footprint_; }
  /// Its position among its plugin's systems.
  [[nodiscard]] std::uint32_t id() const { return id_; }
  [[nodiscard]] const std::vector<BoundQuery>& queries() const { return queries_; }
  /// Whether a type that it writes has strings or lists.
  [[nodiscard]] bool writes_handles() const { return writes_handles_; }
  [[nodiscard]] const GameState& state() const { return state_; }
  [[nodiscard]] PluginSlot& slot() const { return slot_; }
  /// The columns that its last run was given to write.
  [[nodiscard]] const std::vector<ecs::ColumnRef>& written() const { return written_; }
  [[nodiscard]] const std::vector<ecs::Cursor*>& cursors() const { return cursors_; }

  /// For each of its `asks`; null where the game lacks that system.
  std::vector<BoundSystem*> callees;
  /// Its own, and that of every system that it may come to ask.
  std::vector<PluginSlot*> slots;
  std::size_t position = 0;  ///< Among those of a tick, or of a frame.
  std::uint64_t committed_runs = 0;
  bool has_committed = false;  ///< Since it was bound.
  int skips_in_a_row = 0;
  bool had_output = false;  ///< In its last committed run.
  std::uint64_t finished_runs = 0;
  std::chrono::nanoseconds run_time{};

 private:
  [[nodiscard]] bool holds(std::size_t condition) const;
  void update_queries();
  [[nodiscard]] bool is_repeatable() const;
  void deliver(const ecs::Cursor& cursor, v1::View& view);
  void deliver(const ecs::EventBatch& events, v1::Run& run);

  ecs::System system_;
  std::string random_name_;  // As its package was first called, so that a rename changes no number.
  ecs::Footprint footprint_;
  std::uint32_t id_;
  PluginSlot& slot_;
  const GameState& state_;
  ecs::World& world_;

  std::vector<ResourceField> condition_fields_;
  bool is_for_transition_ = false;
  std::vector<BoundQuery> queries_;
  std::vector<ecs::ColumnRef> written_;
  bool lacks_written_ = true;
  bool writes_handles_ = false;
  std::uint64_t kept_at_ = 0;  // The version of the grants when a Run was sent to be kept.
  std::vector<ecs::Cursor*> receives_;
  std::vector<ecs::Cursor*> removals_;
  std::vector<ecs::Cursor*> cursors_;  // All of them, each once.
};

}  // namespace holm::kernel
