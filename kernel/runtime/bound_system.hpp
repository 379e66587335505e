// A system tied to its plugin and the world: it describes each run, checks the answer, and commits.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "holm/v1/plugin.pb.h"
#include "kernel/runtime/seat.hpp"
#include "kernel/schedule/system.hpp"
#include "kernel/world/commands.hpp"

namespace holm::kernel {

/// What is the same for every run of a tick.
struct Moment {
  std::uint64_t tick = 0;
  double dt = 0;
  std::uint64_t seed = 0;
};

/// A system's share of the ids that its wave can spawn; see holm/layout/entity.hpp.
struct Lane {
  std::uint32_t index = 0;
  std::uint32_t count = 0;
};

class BoundSystem {
 public:
  /// `id` is its position among its plugin's systems. Its cursors start at now.
  BoundSystem(ecs::System system, std::uint32_t id, Seat& seat, ecs::World& world);

  [[nodiscard]] bool is_due() const;

  /// Sends a run to the plugin, which is idle.
  void call(const Moment& moment, Lane lane);

  /// Checks all that the run left in shared memory, and takes its commands out of the outbox. An
  /// error is a phrase that follows "passed".
  absl::StatusOr<ecs::CommandList> receive(const v1::Done& done, Lane lane);

  /// Keeps the run's writes, and moves past what it saw.
  void commit();
  /// Moves past what the run would have seen, and returns how many events and removals that was.
  std::uint64_t skip();
  /// How many a full backlog has dropped since the last call.
  std::uint64_t take_overflow();

  [[nodiscard]] const ecs::System& declaration() const { return system_; }
  [[nodiscard]] const ecs::Footprint& footprint() const { return footprint_; }
  [[nodiscard]] Seat& seat() const { return seat_; }

  int skips_in_a_row = 0;

 private:
  struct Match {
    const ecs::Table* table;
    std::vector<std::optional<std::size_t>> columns;  // For each term.
  };
  struct BoundQuery {
    std::vector<const ecs::Cursor*> filters;
    std::vector<Match> matches;
  };

  void match_tables();
  void describe(const BoundQuery& query, v1::Matches& matches);
  /// False if no row passes the filters.
  bool write_mask(const BoundQuery& query, std::span<const ecs::EntityId> entities,
                  v1::Chunk& chunk);
  void deliver(const ecs::Cursor& cursor, v1::View& view);
  std::uint64_t reserve_inbox(std::uint64_t size);

  ecs::System system_;
  ecs::Footprint footprint_;
  std::uint32_t id_;
  Seat& seat_;
  ecs::World& world_;

  std::vector<BoundQuery> queries_;
  std::vector<ecs::ColumnRef> written_;
  std::uint64_t matched_version_ = 0;
  std::vector<ecs::Cursor*> receives_;
  std::vector<ecs::Cursor*> removals_;
  std::vector<ecs::Cursor*> cursors_;  // All of them, each once.

  v1::ToPlugin message_;
  std::uint64_t inbox_used_ = 0;
  std::uint64_t committed_runs_ = 0;
};

}  // namespace holm::kernel
