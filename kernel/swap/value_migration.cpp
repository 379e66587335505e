#include "kernel/swap/value_migration.hpp"

#include <algorithm>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {

ValueMigration::ValueMigration(const ecs::Shape& stored, const ecs::Type& type,
                               const ecs::Registry& registry, const ecs::Plan& plan)
    : name_(type.name), conversion_(stored, type.shape, type.name) {
  for (const ecs::Composition::Member& member : plan.composition.members) {
    const ecs::System& hook = member.system;
    if (!member.runs() || hook.trigger != ecs::Trigger::kMigrate) continue;
    const ecs::Type& answer = registry.type(*hook.answer);
    if (answer.name != type.name || answer.shape.size != type.shape.size) continue;
    if (!hook.argument) {
      if (hook_.empty() && !conversion_.losses().empty()) hook_ = hook.name;
      continue;
    }
    const ecs::Shape& argument = registry.type(*hook.argument).shape;
    ecs::Conversion there(stored, argument, "");
    if (!there.losses().empty() || !ecs::Conversion(argument, stored, "").losses().empty())
      continue;
    hook_ = hook.name;
    to_argument_ = std::move(there);
    return;
  }
}

absl::Status ValueMigration::check() const {
  if (conversion_.losses().empty() || has_hook()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      absl::StrJoin(conversion_.losses(), ", and "),
      ", which would lose data; declare a former name, or a migrate hook for ", name_));
}

absl::Status ValueMigration::convert(ecs::Bytes stored, std::uint64_t rows, ecs::Bytes fallback,
                                     ecs::Heap& heap) try {
  rows_ = rows;
  if (to_argument_) arguments_ = to_argument_->apply(stored, rows, {}, heap);
  values = conversion_.apply(stored, rows, fallback, heap);
  return absl::OkStatus();
} catch (const std::length_error& error) {
  return absl::ResourceExhaustedError(absl::StrCat(name_, " was not migrated: ", error.what()));
}

BoundSystem& ValueMigration::hook_in(GameInstance& game) const {
  const PluginSlot& slot = *find_slot(game.slots, ecs::package_of(hook_));
  return **std::ranges::find(slot.systems, hook_, &BoundSystem::name);
}

absl::Status ValueMigration::run_hook(GameInstance& game, ecs::Heap& heap) {
  ecs::World& world = game.world();
  if (!has_hook() || &heap == &world.heap()) return run_hook(game);
  const auto transfer = [&](ecs::TypeId type, std::string& bytes, const ecs::Heap& from,
                            ecs::Heap& to) {
    const ecs::ValueLayout& layout = world.registry().layout(type);
    std::string local;
    from.make_local(layout, ecs::writable_bytes_of(bytes), local);
    return ecs::Adoption(to, ecs::bytes_of(local)).adopt(layout, ecs::writable_bytes_of(bytes));
  };
  const ecs::System& hook = hook_in(game).declaration();
  absl::Status status = transfer(*hook.answer, values, heap, world.heap());
  if (hook.argument) status.Update(transfer(*hook.argument, arguments_, heap, world.heap()));
  if (status.ok()) status = run_hook(game);
  return status.ok() ? transfer(*hook.answer, values, world.heap(), heap) : status;
}

absl::Status ValueMigration::run_hook(GameInstance& game) {
  constexpr std::uint64_t kMostBytesInRun = 1U << 20U;
  if (!has_hook() || rows_ == 0) return absl::OkStatus();
  BoundSystem* const hook = &hook_in(game);
  const std::uint64_t argument_size = arguments_.size() / rows_;
  const std::uint64_t size = values.size() / rows_;
  const std::uint64_t batch = kMostBytesInRun / std::max<std::uint64_t>({argument_size, size, 1});
  for (std::uint64_t first = 0; first < rows_; first += batch) {
    Job job{.system = hook,
            .random = hook->random(first),
            .argument = arguments_.substr(first * argument_size, batch * argument_size),
            .migrated = values.substr(first * size, batch * size),
            .rows = std::min(batch, rows_ - first)};
    if (!game.runner().preparer().migrate(job))
      return absl::AbortedError(absl::StrCat(name_, " was not migrated: ", job.reason));
    std::ranges::copy(job.output.bytes, values.data() + (first * size));
  }
  return absl::OkStatus();
}

absl::Status migrate_state(const PluginSlot& slot, std::string& state, GameInstance& game) {
  ecs::World& world = game.world();
  const auto& systems = slot.plugin->declared()->systems();
  const auto load = std::ranges::find_if(systems, &v1::System::has_state);
  v1::Type wire;
  const google::protobuf::LogSilencer silence;
  if (load == systems.end() || !wire.ParseFromString(state)) return absl::OkStatus();

  // Each in a registry of its own, which checks it. Bytes that are no struct are the hook's matter.
  wire.set_name(load->state().name());
  wire.set_role(load->state().role());
  ecs::Registry before;
  ecs::Registry after;
  const absl::StatusOr<ecs::TypeId> id = after.add(from_wire(load->state()));
  if (!id.ok()) return id.status();
  if (!before.add(from_wire(wire)).ok()) return absl::OkStatus();
  const ecs::Type& stored = before.type(*id);
  const ecs::Type& type = after.type(*id);
  if (!ecs::layout_difference(type, stored)) return absl::OkStatus();

  absl::Status status;
  const auto value_in = [&](const ecs::Registry& registry) {
    std::string value = registry.type(*id).default_value;
    status.Update(ecs::Adoption(world.heap(), ecs::bytes_of(registry.type(*id).default_heap))
                      .adopt(registry.layout(*id), ecs::writable_bytes_of(value)));
    return value;
  };
  const std::string value = value_in(before);
  const std::string fallback = value_in(after);
  ValueMigration migration(stored.shape, type, world.registry(), game.config->plan);
  status.Update(migration.check());
  if (status.ok())
    status = migration.convert(ecs::bytes_of(value), 1, ecs::bytes_of(fallback), world.heap());
  if (status.ok()) status = migration.run_hook(game);
  if (!status.ok()) return status;

  wire = load->state();
  v1::Values& values = *wire.mutable_default_value() = v1::Values();
  world.heap().make_local(after.layout(*id), ecs::writable_bytes_of(migration.values),
                          *values.mutable_heap());
  values.set_data(std::move(migration.values));
  state = wire.SerializeAsString();
  return absl::OkStatus();
}

}  // namespace holm::kernel
