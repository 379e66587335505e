#include "kernel/execute/calls/bound_system.hpp"

#include <algorithm>

#include "holm/layout/random.hpp"
#include "kernel/world/value_text.hpp"

namespace holm::kernel {

BoundSystem::BoundSystem(const ecs::Composition::Member& member, std::uint32_t id, PluginSlot& slot,
                         GameState& state)
    : system_(member.system),
      random_name_(system_.name),
      footprint_(member.footprint),
      id_(id),
      slot_(slot),
      state_(state),
      world_(state.world) {
  const auto watch = [&](ecs::TypeId type, ecs::Topic topic) {
    ecs::Cursor* cursor = &world_.watch(system_.name, type, topic);
    if (std::ranges::count(cursors_, cursor) == 0) cursors_.push_back(cursor);
    return cursor;
  };
  for (const ecs::Query& query : system_.queries) {
    BoundQuery& bound = queries_.emplace_back();
    for (const ecs::Term& term : query) {
      if (term.filter == ecs::Filter::kNone) continue;
      const bool added = term.filter == ecs::Filter::kAdded;
      bound.filters.push_back(watch(term.type, added ? ecs::Topic::kAdded : ecs::Topic::kChanged));
    }
  }
  for (const auto type : system_.receives) receives_.push_back(watch(type, ecs::Topic::kEvents));
  for (const auto type : system_.removals) removals_.push_back(watch(type, ecs::Topic::kRemoved));
  for (const ecs::Condition& condition : system_.conditions) {
    condition_fields_.push_back(
        *ecs::find_field(world_.registry().type(condition.resource), condition.field));
  }

  if (const auto& former = slot.plugin->spec().former_names(); !former.empty())
    random_name_.replace(0, random_name_.find('.'), *former.rbegin());

  slot.systems.push_back(this);
  const ecs::Footprint own(system_);
  for (const ecs::TypeId type : own.touches) ecs::insert(slot.touches, type);
  for (const ecs::TypeId type : own.writes) {
    ecs::insert(slot.writes, type);
    // A refusal undoes a transaction even in a game without rollback.
    if (system_.trigger == ecs::Trigger::kManual) world_.keep_copy(type);
  }
}

bool BoundSystem::is_due() const {
  if (system_.period && !system_.period->ends_in(state_.tick, state_.tick_rate)) return false;
  for (std::size_t condition = 0; condition < condition_fields_.size(); ++condition) {
    if (!holds(condition)) return false;
  }
  return !system_.event_only || std::ranges::any_of(cursors_, [&](const ecs::Cursor* cursor) {
    return world_.feeds().unread(*cursor).count > 0;
  });
}

bool BoundSystem::holds(std::size_t condition) const {
  const auto& [resource, field, values, negated] = system_.conditions[condition];
  const auto [offset, shape] = condition_fields_[condition];
  const ecs::Kind kind = shape->kind == ecs::Kind::kEnum ? shape->element[0].kind : shape->kind;
  const std::int64_t value =
      ecs::load_integer(kind, world_.resource(resource).value(0, 0) + offset);
  return (std::ranges::count(values, value) > 0) != negated;
}

std::uint64_t BoundSystem::random(std::uint64_t runs_ahead) const {
  return layout::run_state(state_.seed, random_name_, committed_runs + runs_ahead);
}

void BoundSystem::match_tables() {
  if (std::exchange(matched_version_, world_.tables_version()) == world_.tables_version()) return;
  written_.clear();
  for (std::size_t q = 0; q < queries_.size(); ++q) {
    const ecs::Query& terms = system_.queries[q];
    queries_[q].matches.clear();
    for (const auto& table : world_.tables()) {
      const auto fits = [&](const ecs::Term& term) {
        return term.optional || table->column_of(term.type).has_value() == term.is_required();
      };
      if (!std::ranges::all_of(terms, fits)) continue;
      Match& match = queries_[q].matches.emplace_back(Match{table.get(), {}});
      for (const ecs::Term& term : terms) {
        const auto& column = match.columns.emplace_back(table->column_of(term.type));
        if (column && term.access == ecs::Access::kWrite)
          written_.push_back({table.get(), *column});
      }
    }
  }
  for (const ecs::Term& resource : system_.resources) {
    if (resource.access == ecs::Access::kWrite) {
      written_.push_back({&world_.resource(resource.type), 0});
    }
  }
}

v1::ToPlugin& BoundSystem::describe_run(Lane lane, const std::optional<ecs::EventBatch>& events) {
  match_tables();
  v1::Run& run = *message_.mutable_run();
  google::protobuf::RepeatedPtrField<v1::Matches> described;
  described.Swap(run.mutable_queries());
  run.Clear();
  described.Swap(run.mutable_queries());
  run.set_system(id_);
  run.set_tick(state_.tick);
  if (system_.trigger == ecs::Trigger::kFrame) {
    run.set_dt(state_.frame_seconds);
    run.set_fraction(state_.fraction);
    run.set_paused(state_.paused);
  } else {
    run.set_dt(system_.period.value_or(ecs::Period{1, state_.tick_rate}).seconds());
  }
  run.set_slots(static_cast<std::uint32_t>(world_.index().slots().size()));
  if (system_.commands) {
    v1::Spawning& spawning = *run.mutable_spawning();
    spawning.set_lane(lane.index);
    spawning.set_lanes(lane.count);
    spawning.set_free(static_cast<std::uint32_t>(world_.index().free().size()));
  }
  const bool have_moved =
      std::exchange(described_version_, world_.storage().version) != world_.storage().version;
  for (int q = 0; q < std::ssize(queries_); ++q) {
    if (q == run.queries_size()) run.add_queries();
    if (have_moved || !queries_[q].filters.empty()) describe(queries_[q], *run.mutable_queries(q));
  }
  for (const ecs::Term& resource : system_.resources) {
    v1::View& view = *run.add_resources();
    view.set_segment(v1::SEGMENT_FIRST_TYPE + resource.type);
    view.set_offset(world_.resource(resource.type).chunks().front().columns.front());
    view.set_rows(1);
  }
  if (events) {
    deliver(*events, run);
  } else {
    for (const ecs::Cursor* cursor : receives_) deliver(*cursor, *run.add_receives());
  }
  for (const ecs::Cursor* cursor : removals_) deliver(*cursor, *run.add_removals());
  return message_;
}

void BoundSystem::omit_known_chunks(absl::FunctionRef<void()> send) {
  const std::pair now(described_version_, slot_.plugin->grants.version());
  if (std::exchange(last_sent_, now) != now || !slot_.plugin->progress.keeps_matches) return send();
  const auto swap_spares = [&] {
    for (int q = 0; q < std::ssize(queries_); ++q) {
      if (queries_[q].filters.empty())
        queries_[q].spare.Swap(message_.mutable_run()->mutable_queries(q));
    }
  };
  for (BoundQuery& query : queries_) query.spare.set_unchanged(true);
  swap_spares();
  send();
  swap_spares();
}

void BoundSystem::describe(const BoundQuery& query, v1::Matches& matches) {
  matches.Clear();
  if (!std::ranges::all_of(query.filters, &ecs::Cursor::may_have_marks)) return;
  const ecs::Query& terms = system_.queries[&query - queries_.data()];
  for (const Match& match : query.matches) {
    for (const ecs::Table::Chunk& chunk : match.table->chunks()) {
      v1::Chunk& out = *matches.add_chunks();
      if (!query.filters.empty() && !write_mask(query, match.table->entities(chunk), out)) {
        matches.mutable_chunks()->RemoveLast();
        continue;
      }
      out.set_id(chunk.id);
      out.set_rows(chunk.rows);
      out.set_entities(chunk.entities);
      for (std::size_t term = 0; term < terms.size(); ++term) {
        const std::optional<std::size_t> column = match.columns[term];
        const std::uint64_t offset =
            column && terms[term].has_column() ? chunk.columns[*column] : 0;
        out.add_columns(column ? static_cast<std::int64_t>(offset) : -1);
      }
    }
  }
}

bool BoundSystem::write_mask(const BoundQuery& query, std::span<const ecs::EntityId> entities,
                             v1::Chunk& chunk) {
  const std::size_t words = (entities.size() + 63) / 64;
  const std::uint64_t offset = slot_.reserve_inbox(words * sizeof(std::uint64_t));
  auto* const mask = slot_.inbox.as<std::uint64_t>(offset);
  std::fill_n(mask, words, 0);
  std::size_t passed = 0;
  for (std::size_t row = 0; row < entities.size(); ++row) {
    const auto marks = [&](const ecs::Cursor* cursor) { return cursor->is_marked(entities[row]); };
    if (std::ranges::all_of(query.filters, marks)) {
      mask[row / 64] |= std::uint64_t{1} << (row % 64);
      ++passed;
    }
  }
  if (passed < entities.size()) chunk.set_mask(offset);
  return passed > 0;
}

void BoundSystem::deliver(const ecs::Cursor& cursor, v1::View& view) {
  const ecs::Queued unread = world_.feeds().unread(cursor);
  slot_.deliver(unread.values, unread.count, view);
}

void BoundSystem::deliver(const ecs::EventBatch& events, v1::Run& run) {
  std::uint64_t position = 0;
  for (const ecs::Cursor* cursor : receives_) {
    const ecs::Queued unread = world_.feeds().unread(*cursor);
    const std::size_t size = world_.registry().layout(cursor->type).size;
    std::vector<std::byte> values;
    std::uint64_t rows = 0;
    for (std::uint64_t nth = 0; nth < unread.count && position < events.length; ++nth) {
      if (std::ranges::binary_search(events.left_out, position++)) continue;
      std::ranges::copy(unread.values.subspan(nth * size, size), std::back_inserter(values));
      ++rows;
    }
    slot_.deliver(values, rows, *run.add_receives());
  }
}

void BoundSystem::commit(const std::optional<ecs::EventBatch>& events) {
  // First, so that the system sees its own changes in its next run.
  if (events) pass(*events);
  for (ecs::Cursor* cursor : cursors_) {
    if (!events || cursor->topic != ecs::Topic::kEvents) world_.feeds().advance(*cursor);
  }
  for (const ecs::ColumnRef column : written_) world_.commit(column);
  ++committed_runs;
  has_committed = true;
  // A run that had to leave events waiting is not keeping up.
  if (!events || unread_events() == 0) skips_in_a_row = 0;
}

void BoundSystem::pass(const ecs::EventBatch& events) {
  std::uint64_t rest = events.length;
  for (ecs::Cursor* cursor : receives_) {
    const std::uint64_t unread = world_.feeds().unread(*cursor).count;
    const std::uint64_t passed = std::min(rest, unread);
    world_.feeds().advance(*cursor, unread - passed);
    rest -= passed;
  }
}

std::uint64_t BoundSystem::unread_events() const {
  std::uint64_t count = 0;
  for (const ecs::Cursor* cursor : receives_) count += world_.feeds().unread(*cursor).count;
  return count;
}

bool BoundSystem::runs_without_events() const {
  return !system_.event_only || std::ranges::any_of(removals_, [&](const ecs::Cursor* cursor) {
    return world_.feeds().unread(*cursor).count > 0;
  });
}

std::string BoundSystem::describe_event(std::uint64_t position) const {
  for (const ecs::Cursor* cursor : receives_) {
    const ecs::Queued unread = world_.feeds().unread(*cursor);
    const ecs::Type& type = world_.registry().type(cursor->type);
    if (position < unread.count) {
      const ecs::Bytes value = unread.values.subspan(position * type.shape.size);
      return type.name + " " + ecs::value_text(type.shape, value.data(), world_.heap());
    }
    position -= unread.count;
  }
  return "";
}

std::uint64_t BoundSystem::take_overflow() {
  std::uint64_t lost = 0;
  for (ecs::Cursor* cursor : cursors_) lost += std::exchange(cursor->overflowed, 0);
  return lost;
}

}  // namespace holm::kernel
