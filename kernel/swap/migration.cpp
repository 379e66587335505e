#include "kernel/swap/migration.hpp"

#include <algorithm>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace holm::kernel {

absl::StatusOr<Migration> Migration::prepare(const ecs::World& world, const ecs::Registry& after,
                                             const ecs::Plan& plan, const ecs::Registry& plan_types,
                                             Way way) {
  Migration migration;
  std::vector<std::string> faults;
  std::uint64_t bytes = 0;
  for (ecs::TypeId id = 0; id < world.registry().size(); ++id) {
    const ecs::Type& stored = world.registry().type(id);
    const bool is_taken_over = stored.successor.empty() && !after.type(id).successor.empty();
    const ecs::TypeId to = is_taken_over ? *after.find(after.type(id).successor) : id;
    const ecs::Type& type = after.type(to);
    const std::uint64_t rows = world.count(id);
    if (type.role == ecs::Role::kComponent) bytes += rows * type.shape.size;
    if (!is_taken_over) {
      if (!ecs::layout_difference(type, stored)) continue;
      migration.changed_.push_back(id);
    }
    // Values may come before the way back is taken.
    migration.is_reversible_ &= !is_taken_over && stored.role == type.role &&
                                (stored.role > ecs::Role::kEvent || stored.transient ||
                                 ecs::Conversion(type.shape, stored.shape, "").only_drops_fields());
    if (rows == 0 || (is_taken_over && stored.role == ecs::Role::kEvent)) continue;
    if (stored.role != type.role) {
      faults.push_back(absl::StrCat(type.name, " has values as a ",
                                    std::string(ecs::role_name(stored.role)),
                                    ", and is none now; give the new type another name"));
      continue;
    }
    const ValueMigration& values =
        migration.moves_
            .emplace_back(Move{id, to, type.name, rows, {stored.shape, type, plan_types, plan}})
            .migration;
    migration.is_reversible_ &= !values.has_hook();
    const bool may_lose =
        stored.transient || (way == Way::kBack && values.conversion().only_drops_fields());
    if (const absl::Status status = values.check(); !status.ok() && !may_lose)
      faults.emplace_back(status.message());
  }
  if (bytes > ecs::World::kMaxColumnBytes) {
    faults.push_back(absl::StrCat("in their new layouts the components would take more than ",
                                  ecs::World::kMaxColumnBytes >> 30U, " GiB"));
  }
  if (!faults.empty()) return absl::FailedPreconditionError(absl::StrJoin(faults, "\n"));
  return migration;
}

ecs::World::FormerTypes Migration::begin(ecs::World& world, ecs::Registry after) {
  // A resource that never left its default has nothing to bring back.
  std::erase_if(moves_, [&](const Move& move) {
    return move.from != move.to && after.type(move.to).role == ecs::Role::kResource &&
           (after.layout(move.from).size == 0 ||
            after.layout(move.from).equal(world.resource(move.from).value(0, 0),
                                          ecs::bytes_of(world.default_of(move.from)).data()));
  });
  for (Move& move : moves_) {
    move.migration.values = world.values_of(move.from);
    if (move.from != move.to) move.entities = world.entities_with(move.from);
  }
  ecs::World::FormerTypes former = world.retype(std::move(after));
  for (Move& move : moves_) {
    std::jthread paging([&] { world.populate(move.to); });
    const std::string stored = std::exchange(move.migration.values, {});
    status_.Update(move.migration.convert(ecs::bytes_of(stored), move.rows,
                                          ecs::bytes_of(world.default_of(move.to)), world.heap()));
    paging.join();
    if (status_.ok() && move.from == move.to && !move.migration.has_hook())
      world.overwrite(move.to, ecs::bytes_of(std::exchange(move.migration.values, {})));
  }
  return former;
}

absl::Status Migration::finish_values(ecs::World& world, GameInstance& game) {
  for (Move& move : moves_) {
    if (status_.ok()) status_ = move.migration.run_hook(game, world.heap());
    if (status_.ok() && move.from == move.to && move.migration.has_hook())
      world.overwrite(move.to, ecs::bytes_of(move.migration.values));
  }
  // These move rows, so they come last.
  for (Move& move : moves_) {
    if (status_.ok() && move.from != move.to) take_over(move, world, game.host.console);
  }
  return status_;
}

absl::Status Migration::finish(GameInstance& game) {
  status_ = finish_values(game.world(), game);
  for (PluginSlot& slot : game.slots) {
    if (status_.ok() && !slot.is_prepared() && slot.saved_state)
      status_ = migrate_state(slot, *slot.saved_state, game);
  }
  game.world().clean_up();
  return status_;
}

void Migration::take_over(Move& move, ecs::World& world, Console& console) {
  const std::byte* const values = ecs::bytes_of(move.migration.values).data();
  if (world.registry().type(move.to).role == ecs::Role::kResource) {
    world.set_resource(move.to, values);
    world.set_resource(move.from, ecs::bytes_of(world.default_of(move.from)).data());
  } else {
    const ecs::Values components{move.to, values};
    world.add(move.entities, {&components, 1});
    world.remove(move.entities, {&move.from, 1});
  }
  console.report(absl::StrCat(
      move.name, " takes back ", move.rows, move.rows == 1 ? " value" : " values", " of ",
      world.registry().type(move.from).name, ", in place of any that it has had since"));
}

std::vector<std::string> Migration::migrated() const {
  std::vector<std::string> names;
  names.reserve(moves_.size());
  for (const Move& move : moves_) names.push_back(move.name);
  return names;
}

}  // namespace holm::kernel
