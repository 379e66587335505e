#include "kernel/runtime/migration.hpp"

#include <algorithm>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace holm::kernel {

absl::StatusOr<Migration> Migration::prepare(const ecs::World& world, const ecs::Registry& after,
                                             const ecs::Plan& plan) {
  Migration migration;
  std::vector<std::string> faults;
  for (ecs::TypeId id = 0; id < world.registry().size(); ++id) {
    const ecs::Type& stored = world.registry().type(id);
    const ecs::Type& type = after.type(id);
    if (!ecs::layout_difference(type, stored)) continue;
    migration.changed_.push_back(id);
    const std::uint64_t rows = world.count(id);
    if (rows == 0) continue;
    if (stored.role != type.role) {
      faults.push_back(absl::StrCat(type.name, " has values as a ",
                                    std::string(ecs::role_name(stored.role)),
                                    ", and is none now; give the new type another name"));
      continue;
    }
    Move& move = migration.moves_.emplace_back(
        Move{id, type.name, rows, ecs::Conversion(stored.shape, type.shape, type.name)});
    choose_hook(move, stored.shape, after, plan);
    if (!move.conversion.losses().empty() && move.hook.empty() && !stored.transient) {
      faults.push_back(absl::StrCat(absl::StrJoin(move.conversion.losses(), ", and "),
                                    ", which would lose data; declare a former name, or a migrate "
                                    "hook for ",
                                    type.name));
    }
  }
  if (!faults.empty()) return absl::FailedPreconditionError(absl::StrJoin(faults, "\n"));
  return migration;
}

void Migration::choose_hook(Move& move, const ecs::Shape& stored, const ecs::Registry& after,
                            const ecs::Plan& plan) {
  for (const ecs::Composition::Member& member : plan.composition.members) {
    const ecs::System& hook = member.system;
    if (!member.runs() || hook.trigger != ecs::Trigger::kMigrate || hook.answer != move.type)
      continue;
    if (!hook.argument) {
      if (move.hook.empty() && !move.conversion.losses().empty()) move.hook = hook.name;
      continue;
    }
    const ecs::Shape& argument = after.type(*hook.argument).shape;
    ecs::Conversion there(stored, argument, "");
    if (!there.losses().empty() || !ecs::Conversion(argument, stored, "").losses().empty())
      continue;
    move.hook = hook.name;
    move.to_argument = std::move(there);
    return;
  }
}

ecs::World::FormerTypes Migration::begin(ecs::World& world, ecs::Registry after) {
  for (Move& move : moves_) move.values = world.values_of(move.type);
  ecs::World::FormerTypes former = world.retype(std::move(after));
  for (Move& move : moves_) {
    std::jthread paging([&] { world.populate(move.type); });
    const ecs::Bytes stored = ecs::bytes_of(move.values);
    if (move.to_argument)
      move.arguments = move.to_argument->apply(stored, move.rows, {}, world.heap());
    move.values = move.conversion.apply(stored, move.rows,
                                        ecs::bytes_of(world.default_of(move.type)), world.heap());
    paging.join();
    if (move.hook.empty())
      world.overwrite(move.type, ecs::bytes_of(std::exchange(move.values, {})));
  }
  return former;
}

absl::Status Migration::run_hooks(ecs::World& world, Seats& seats, Runner& runner) {
  constexpr std::uint64_t kMostBytesInRun = 1U << 20U;
  for (Move& move : moves_) {
    if (move.hook.empty()) continue;
    const Seat& seat = *find_seat(seats, ecs::package_of(move.hook));
    BoundSystem* const hook = *std::ranges::find(seat.systems, move.hook, &BoundSystem::name);
    const std::uint64_t argument_size = move.arguments.size() / move.rows;
    const std::uint64_t size = move.values.size() / move.rows;
    const std::uint64_t batch = kMostBytesInRun / std::max<std::uint64_t>({argument_size, size, 1});

    for (std::uint64_t first = 0; first < move.rows; first += batch) {
      Job job{.system = hook,
              .random = hook->random(first),
              .argument = move.arguments.substr(first * argument_size, batch * argument_size),
              .migrated = move.values.substr(first * size, batch * size),
              .rows = std::min(batch, move.rows - first)};
      if (!runner.migrate(job))
        return absl::AbortedError(absl::StrCat(move.name, " was not migrated: ", job.reason));
      std::ranges::copy(job.output.bytes, move.values.data() + (first * size));
    }
    world.overwrite(move.type, ecs::bytes_of(move.values));
  }
  return absl::OkStatus();
}

std::vector<std::string> Migration::migrated() const {
  std::vector<std::string> names;
  names.reserve(moves_.size());
  for (const Move& move : moves_) names.push_back(move.name);
  return names;
}

}  // namespace holm::kernel
