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
    std::vector<const ecs::Cursor*> filters;
    for (const ecs::Term& term : query) {
      if (term.filter == ecs::Filter::kNone) continue;
      const bool added = term.filter == ecs::Filter::kAdded;
      filters.push_back(watch(term.type, added ? ecs::Topic::kAdded : ecs::Topic::kChanged));
    }
    queries_.emplace_back(query, std::move(filters), world_, slot);
  }
  for (const auto type : system_.receives) receives_.push_back(watch(type, ecs::Topic::kEvents));
  for (const auto type : system_.removals) removals_.push_back(watch(type, ecs::Topic::kRemoved));
  for (const ecs::Condition& condition : system_.conditions) {
    condition_fields_.emplace_back(world_.registry(), condition.resource, condition.field);
    is_for_transition_ |= condition.is_transition();
  }

  if (const auto& former = slot.plugin->spec().former_names(); !former.empty())
    random_name_.replace(0, random_name_.find('.'), *former.rbegin());

  slot.systems.push_back(this);
  const ecs::Footprint own(system_);
  for (const ecs::TypeId type : own.touches) ecs::insert(slot.touches, type);
  for (const ecs::TypeId type : own.writes) {
    ecs::insert(slot.writes, type);
    writes_handles_ |= world_.registry().layout(type).has_handles;
    // A refusal undoes a transaction even in a game without rollback.
    if (system_.trigger == ecs::Trigger::kManual) world_.keep_copy(type);
  }
}

bool BoundSystem::is_due() const {
  if (system_.period && !system_.period->ends_in(state_.tick, state_.tick_rate)) return false;
  if (is_for_transition_ || !do_conditions_hold()) return false;
  return !system_.event_only || std::ranges::any_of(cursors_, [&](const ecs::Cursor* cursor) {
    return world_.feeds().unread(*cursor).count > 0;
  });
}

bool BoundSystem::do_conditions_hold() const {
  for (std::size_t condition = 0; condition < condition_fields_.size(); ++condition) {
    if (!holds(condition)) return false;
  }
  return true;
}

bool BoundSystem::holds(std::size_t condition) const {
  const ecs::Condition& declared = system_.conditions[condition];
  const ResourceField& field = condition_fields_[condition];
  if (declared.kind == ecs::Condition::Kind::kValue)
    return declared.accepts(field.value_in(world_));
  const auto entered = state_.entered.find(field.name);
  return declared.is_transition() ||
         (entered != state_.entered.end() && declared.accepts(entered->second));
}

void BoundSystem::pass_if_out_of_state() {
  for (std::size_t condition = 0; condition < condition_fields_.size(); ++condition) {
    if (system_.conditions[condition].kind != ecs::Condition::Kind::kInState ||
        !state_.entered.contains(condition_fields_[condition].name) || holds(condition))
      continue;
    for (ecs::Cursor* cursor : cursors_) {
      if (ecs::is_queued(cursor->topic)) world_.feeds().advance(*cursor);
    }
  }
}

std::uint64_t BoundSystem::random(std::uint64_t runs_ahead) const {
  return layout::run_state(state_.seed, random_name_, committed_runs + runs_ahead);
}

void BoundSystem::update_queries() {
  bool has_other_tables = std::exchange(lacks_written_, false);
  for (BoundQuery& query : queries_) has_other_tables |= query.update();
  if (!has_other_tables) return;
  written_.clear();
  for (const BoundQuery& query : queries_)
    written_.insert(written_.end(), query.written().begin(), query.written().end());
  for (const ecs::Term& resource : system_.resources) {
    if (resource.access == ecs::Access::kWrite)
      written_.push_back({&world_.resource(resource.type), 0});
  }
}

bool BoundSystem::is_repeatable() const {
  return system_.trigger == ecs::Trigger::kFixed && !system_.commands && cursors_.empty() &&
         std::ranges::none_of(queries_, &BoundQuery::wants_written);
}

bool BoundSystem::can_repeat() {
  update_queries();
  return kept_at_ == slot_.plugin->grants.version() && is_repeatable() &&
         std::ranges::all_of(queries_, &BoundQuery::is_known);
}

void BoundSystem::ask_to_keep(v1::Run& run) {
  const std::uint64_t version = slot_.plugin->grants.version();
  run.set_keep(is_repeatable() && std::exchange(kept_at_, version) != version);
}

void BoundSystem::forget_description() {
  for (BoundQuery& query : queries_) query.forget();
  kept_at_ = 0;
}

void BoundSystem::describe_run(Lane lane, const std::optional<ecs::EventBatch>& events,
                               bool is_whole, v1::Run& run) {
  update_queries();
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
  for (BoundQuery& query : queries_) query.describe(*run.add_queries(), is_whole);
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

void BoundSystem::commit(const std::optional<ecs::EventBatch>& events,
                         const WrittenRows& reported) {
  // First, so that the system sees its own changes in its next run.
  if (events) pass(*events);
  for (ecs::Cursor* cursor : cursors_) {
    if (!events || cursor->topic != ecs::Topic::kEvents) world_.feeds().advance(*cursor);
  }
  for_each_written(reported, [&](const auto& written) { world_.commit(written); });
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
