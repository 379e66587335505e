// A system tied to its plugin and the world: it knows what each run sees, and commits it.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "holm/v1/plugin.pb.h"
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

class BoundSystem {
 public:
  /// `id` is its position among its plugin's systems. Cursors that the world lacks start at now.
  BoundSystem(const ecs::Composition::Member& member, std::uint32_t id, PluginSlot& slot,
              GameState& state);

  /// Whether its period, its conditions and its events call for a run now.
  [[nodiscard]] bool is_due() const;

  /// The state of the random generator for its next run, or one some runs later.
  [[nodiscard]] std::uint64_t random(std::uint64_t runs_ahead = 0) const;

  /// Describes the world for a run, and adds its events to the inbox. The message is valid until
  /// the next call.
  v1::ToPlugin& describe_run(Lane lane, const std::optional<ecs::EventBatch>& events);
  /// Calls `send` while that message lacks the chunks that the process has from its last run.
  void omit_known_chunks(absl::FunctionRef<void()> send);
  [[nodiscard]] const v1::Run& last_run() const { return message_.run(); }

  /// Keeps the run's writes, and moves past what it saw.
  void commit(const std::optional<ecs::EventBatch>& events = std::nullopt);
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
  [[nodiscard]] PluginSlot& slot() const { return slot_; }
  /// The columns that its last run was given to write.
  [[nodiscard]] const std::vector<ecs::ColumnRef>& written() const { return written_; }
  [[nodiscard]] const std::vector<ecs::Cursor*>& cursors() const { return cursors_; }

  /// For each of its `asks`; null where the game lacks that system.
  std::vector<BoundSystem*> callees;
  /// Its own, and that of every system that it may come to ask.
  std::vector<PluginSlot*> slots;
  std::uint64_t committed_runs = 0;
  bool has_committed = false;  ///< Since it was bound.
  int skips_in_a_row = 0;
  std::uint64_t finished_runs = 0;
  std::chrono::nanoseconds run_time{};

 private:
  struct Match {
    const ecs::Table* table;
    std::vector<std::optional<std::size_t>> columns;  // For each term.
  };
  struct BoundQuery {
    std::vector<const ecs::Cursor*> filters;
    std::vector<Match> matches;
    v1::Matches spare;  // What omit_known_chunks() has taken out.
  };

  [[nodiscard]] bool holds(std::size_t condition) const;
  void match_tables();
  void describe(const BoundQuery& query, v1::Matches& matches);
  /// False if no row passes the filters.
  bool write_mask(const BoundQuery& query, std::span<const ecs::EntityId> entities,
                  v1::Chunk& chunk);
  void deliver(const ecs::Cursor& cursor, v1::View& view);
  void deliver(const ecs::EventBatch& events, v1::Run& run);

  ecs::System system_;
  std::string random_name_;  // As its package was first called, so that a rename changes no number.
  ecs::Footprint footprint_;
  std::uint32_t id_;
  PluginSlot& slot_;
  const GameState& state_;
  ecs::World& world_;

  std::vector<ecs::FieldPlace> condition_fields_;
  std::vector<BoundQuery> queries_;
  std::vector<ecs::ColumnRef> written_;
  std::uint64_t matched_version_ = 0;
  std::uint64_t described_version_ = 0;                // Of the rows.
  std::pair<std::uint64_t, std::uint64_t> last_sent_;  // That, and the version of the grants.
  std::vector<ecs::Cursor*> receives_;
  std::vector<ecs::Cursor*> removals_;
  std::vector<ecs::Cursor*> cursors_;  // All of them, each once.
  v1::ToPlugin message_;
};

}  // namespace holm::kernel
