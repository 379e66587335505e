// One query of a system: the chunks that it matches, and what its process knows of them.
#pragma once

#include <optional>
#include <vector>

#include "holm/v1/plugin.pb.h"
#include "kernel/execute/calls/plugin_slot.hpp"

namespace holm::kernel {

class BoundQuery {
 public:
  /// The rows that a run says it wrote, for each matched chunk in order.
  using WrittenRows = std::vector<std::vector<std::uint32_t>>;

  /// `filters` has a cursor for each term with a filter.
  BoundQuery(const ecs::Query& terms, std::vector<const ecs::Cursor*> filters,
             const ecs::World& world, PluginSlot& slot);

  /// Catches up with the world. Returns whether it matches other tables now.
  bool update();
  /// Whether the process has its chunks from an earlier run.
  [[nodiscard]] bool is_known() const;
  /// Puts any masks in the inbox. Unless `is_whole`, it leaves out chunks that are known.
  void describe(v1::Matches& matches, bool is_whole);
  /// The process has not used the last description.
  void forget() { known_ = {}; }

  /// The columns that it gives to write.
  [[nodiscard]] const std::vector<ecs::ColumnRef>& written() const { return written_; }
  /// Whether they are so large that the run is asked which rows it wrote.
  [[nodiscard]] bool wants_written() const;
  /// `pairs` are as in v1::Written. Nothing if one is no row of the query.
  [[nodiscard]] std::optional<WrittenRows> read_written(ecs::Bytes pairs) const;
  /// Adds those rows of each written column.
  void list(const WrittenRows& rows, std::vector<ecs::RowsRef>& refs) const;

 private:
  struct Match {
    const ecs::Table* table;
    std::vector<std::optional<std::size_t>> columns;  // For each term.
    /// A row passes if, for each of these, one of its cursors marks it.
    std::vector<std::vector<const ecs::Cursor*>> filters;
  };

  [[nodiscard]] bool may_match_other_tables() const;
  void match_tables();
  [[nodiscard]] bool fits(const ecs::Table& table) const;
  void add_filters(Match& match) const;
  /// False if no row passes the filters.
  bool write_mask(const Match& match, std::span<const ecs::EntityId> entities, v1::Chunk& chunk);

  const ecs::Query* terms_;
  std::vector<const ecs::Cursor*> filters_;
  const ecs::World* world_;
  PluginSlot* slot_;

  std::vector<Match> matches_;
  std::vector<ecs::ColumnRef> written_;
  std::uint64_t written_bytes_ = 0;  // Of those that have a private copy.
  // The versions that the world had at the last update.
  std::uint64_t tables_version_ = 0;
  std::uint64_t storage_version_ = 0;
  std::uint64_t version_ = 1;                      // Changes whenever its chunks do.
  std::pair<std::uint64_t, std::uint64_t> known_;  // That, and the version of the grants.
};

}  // namespace holm::kernel
