#include "kernel/execute/calls/bound_query.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <utility>

#include "kernel/world/write_audit.hpp"

namespace holm::kernel {
namespace {

bool satisfies(const ecs::Table& table, const ecs::Term& term) {
  return term.optional ||
         table.column_of(term.type).has_value() == (term.access != ecs::Access::kWithout);
}

}  // namespace

BoundQuery::BoundQuery(const ecs::Query& terms, std::vector<const ecs::Cursor*> filters,
                       const ecs::World& world, PluginSlot& slot)
    : terms_(&terms), filters_(std::move(filters)), world_(&world), slot_(&slot) {}

bool BoundQuery::update() {
  const std::uint64_t storage_version = world_->storage().version;
  if (storage_version == storage_version_ && world_->tables_version() == tables_version_)
    return false;
  const bool has_other_tables = may_match_other_tables();
  if (has_other_tables) match_tables();
  if (has_other_tables || std::ranges::any_of(matches_, [&](const Match& match) {
        return match.table->version() > storage_version_;
      })) {
    ++version_;
    written_bytes_ = 0;
    for (const ecs::ColumnRef ref : written_) {
      const ecs::ColumnStore* store = ref.table->store(ref.column);
      if (store != nullptr && store->has_copy())
        written_bytes_ += std::uint64_t{ref.table->rows()} * store->value_size();
    }
  }
  storage_version_ = storage_version;
  tables_version_ = world_->tables_version();
  return has_other_tables;
}

// A table that matches has every required type.
bool BoundQuery::may_match_other_tables() const {
  return world_->tables_version() != tables_version_ &&
         std::ranges::all_of(*terms_, [&](const ecs::Term& term) {
           return !term.is_required() || world_->tables_version(term.type) > tables_version_;
         });
}

bool BoundQuery::fits(const ecs::Table& table) const {
  return std::ranges::all_of(*terms_, [&](const ecs::Term& term) {
    if (term.group == 0) return satisfies(table, term);
    return std::ranges::any_of(*terms_, [&](const ecs::Term& other) {
      return other.group == term.group && satisfies(table, other);
    });
  });
}

void BoundQuery::add_filters(Match& match) const {
  std::map<std::uint32_t, std::vector<const ecs::Cursor*>> groups;
  auto cursor = filters_.begin();
  for (const ecs::Term& term : *terms_) {
    if (term.filter == ecs::Filter::kNone) continue;
    (term.group == 0 ? match.filters.emplace_back() : groups[term.group]).push_back(*cursor++);
  }
  for (const ecs::Term& term : *terms_) {
    if (term.filter == ecs::Filter::kNone && satisfies(*match.table, term))
      groups.erase(term.group);
  }
  for (auto& [group, cursors] : groups) match.filters.push_back(std::move(cursors));
}

void BoundQuery::match_tables() {
  matches_.clear();
  written_.clear();
  for (const auto& table : world_->tables()) {
    if (!fits(*table)) continue;
    Match& match = matches_.emplace_back(Match{table.get(), {}, {}});
    if (!filters_.empty()) add_filters(match);
    for (const ecs::Term& term : *terms_) {
      const auto& column = match.columns.emplace_back(table->column_of(term.type));
      if (column && term.access == ecs::Access::kWrite) written_.push_back({table.get(), *column});
    }
  }
}

bool BoundQuery::is_known() const {
  const Plugin& plugin = *slot_->plugin;
  return filters_.empty() && plugin.progress.keeps_matches &&
         known_ == std::pair(version_, plugin.grants.version());
}

void BoundQuery::describe(v1::Matches& matches, bool is_whole) {
  matches.set_wants_written(wants_written());
  matches.set_unchanged(!is_whole && is_known());
  known_ = {version_, slot_->plugin->grants.version()};
  if (matches.unchanged()) return;
  const auto may_pass = [](const auto& cursors) {
    return std::ranges::any_of(cursors, &ecs::Cursor::may_have_marks);
  };
  for (const Match& match : matches_) {
    if (!std::ranges::all_of(match.filters, may_pass)) continue;
    for (const ecs::Table::Chunk& chunk : match.table->chunks()) {
      v1::Chunk& out = *matches.add_chunks();
      if (!match.filters.empty() && !write_mask(match, match.table->entities(chunk), out)) {
        matches.mutable_chunks()->RemoveLast();
        continue;
      }
      out.set_id(chunk.id);
      out.set_rows(chunk.rows);
      out.set_entities(chunk.entities);
      for (std::size_t term = 0; term < terms_->size(); ++term) {
        const std::optional<std::size_t> column = match.columns[term];
        const std::uint64_t offset =
            column && (*terms_)[term].has_column() ? chunk.columns[*column] : 0;
        out.add_columns(column ? static_cast<std::int64_t>(offset) : -1);
      }
    }
  }
}

bool BoundQuery::write_mask(const Match& match, std::span<const ecs::EntityId> entities,
                            v1::Chunk& chunk) {
  const std::size_t words = (entities.size() + 63) / 64;
  const std::uint64_t offset = slot_->reserve_inbox(words * sizeof(std::uint64_t));
  auto* const mask = slot_->inbox.as<std::uint64_t>(offset);
  std::fill_n(mask, words, 0);
  std::size_t passed = 0;
  for (std::size_t row = 0; row < entities.size(); ++row) {
    const auto marks = [&](const ecs::Cursor* cursor) { return cursor->is_marked(entities[row]); };
    const auto passes = [&](const auto& cursors) { return std::ranges::any_of(cursors, marks); };
    if (std::ranges::all_of(match.filters, passes)) {
      mask[row / 64] |= std::uint64_t{1} << (row % 64);
      ++passed;
    }
  }
  if (passed < entities.size()) chunk.set_mask(offset);
  return passed > 0;
}

// Less is as quickly copied whole as it is compared.
bool BoundQuery::wants_written() const {
  return written_bytes_ > ecs::WriteAudit::kMostBytes && !slot_->has_strayed;
}

std::optional<BoundQuery::WrittenRows> BoundQuery::read_written(ecs::Bytes pairs) const {
  struct Place {
    std::uint32_t position = 0;
    std::uint32_t rows = 0;
  };
  std::vector<Place> by_id(world_->storage().chunks.size());
  std::uint32_t chunks = 0;
  for (const Match& match : matches_) {
    for (const ecs::Table::Chunk& chunk : match.table->chunks())
      by_id[chunk.id] = {chunks++, chunk.rows};
  }

  std::array<std::uint32_t, 2> pair{};
  WrittenRows written(chunks);
  for (auto& rows : written) rows.reserve(pairs.size() / sizeof pair / chunks * 5 / 4);
  for (std::size_t at = 0; at < pairs.size(); at += sizeof pair) {
    std::memcpy(pair.data(), &pairs[at], sizeof pair);
    const auto [id, row] = pair;
    if (id >= by_id.size() || row >= by_id[id].rows) return std::nullopt;
    written[by_id[id].position].push_back(row);
  }
  return written;
}

void BoundQuery::list(const WrittenRows& rows, std::vector<ecs::RowsRef>& refs) const {
  auto next = rows.begin();
  for (const Match& match : matches_) {
    for (const ecs::Table::Chunk& chunk : match.table->chunks()) {
      const std::vector<std::uint32_t>& of_chunk = *next++;
      for (std::size_t term = 0; term < terms_->size() && !of_chunk.empty(); ++term) {
        if (match.columns[term] && (*terms_)[term].access == ecs::Access::kWrite)
          refs.push_back({{match.table, *match.columns[term]}, &chunk, of_chunk});
      }
    }
  }
}

}  // namespace holm::kernel
