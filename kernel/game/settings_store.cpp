#include "kernel/game/settings_store.hpp"

#include <condition_variable>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "kernel/files/settings_file.hpp"
#include "kernel/swap/value_migration.hpp"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {

void SettingsStore::open(const v1::Settings* recorded) {
  if (recorded != nullptr) {
    first_ = *recorded;
  } else if (const auto path = game_.host.folder.resolve_any("user:settings"); path.ok()) {
    path_ = *path;
    const absl::StatusOr<v1::Settings> stored = read_settings(path_);
    first_ = stored.value_or(v1::Settings());
    if (!stored.ok()) {
      game_.host.console.report(
          absl::StrCat(stored.status().message(), "; the settings have their defaults"));
    }
  }
  for (const v1::Type& value : first_.values()) chosen_[value.name()] = value;
}

std::vector<ecs::TypeId> SettingsStore::ids() const {
  const ecs::Registry& registry = game_.world().registry();
  std::vector<ecs::TypeId> found;
  for (const auto& [name, id] : registry.by_name()) {
    const ecs::Type& type = registry.type(id);
    if (ecs::is_setting(type) && type.shape.size > 0 && type.successor.empty()) found.push_back(id);
  }
  return found;
}

SettingsStore::Value SettingsStore::value_of(ecs::TypeId id) const {
  const ecs::World& world = game_.world();
  const ecs::ValueLayout& layout = world.registry().layout(id);
  Value value{{reinterpret_cast<const char*>(world.resource(id).value(0, 0)), layout.size}, {}};
  layout.clear_padding(ecs::writable_bytes_of(value.data).data());
  if (layout.has_handles)
    world.heap().make_local(layout, ecs::writable_bytes_of(value.data), value.heap);
  return value;
}

const v1::Type* SettingsStore::find_chosen(const ecs::Type& type) const {
  auto found = chosen_.find(type.name);
  for (const std::string& former : type.former_names) {
    if (found == chosen_.end()) found = chosen_.find(former);
  }
  return found == chosen_.end() ? nullptr : &found->second;
}

void SettingsStore::choose(ecs::TypeId id, const Value& value) {
  const ecs::Type& type = game_.world().registry().type(id);
  v1::Type& chosen = chosen_[type.name] = to_wire(type);
  chosen.mutable_default_value()->set_data(value.data);
  chosen.mutable_default_value()->set_heap(value.heap);
  unstored_.insert(type.name);
}

void SettingsStore::adopt_saved_values() {
  ecs::World& world = game_.world();
  for (const ecs::TypeId id : ids()) {
    if (find_chosen(world.registry().type(id)) == nullptr &&
        !world.registry().layout(id).equal(world.resource(id).value(0, 0),
                                           ecs::bytes_of(world.default_of(id)).data()))
      choose(id, value_of(id));
  }
}

void SettingsStore::apply() {
  settings_.clear();
  follow_swap();
}

void SettingsStore::follow_swap() {
  installs_ = game_.installs();
  const std::map<std::string, Setting> known = std::exchange(settings_, {});
  for (const ecs::TypeId id : ids()) {
    const std::string& name = game_.world().registry().type(id).name;
    if (!known.contains(name)) apply(id);
    settings_[name] = {id, value_of(id)};
  }
}

void SettingsStore::apply(ecs::TypeId id) {
  ecs::World& world = game_.world();
  const ecs::Type& type = world.registry().type(id);
  world.sync_copies({&id, 1});
  world.set_resource(id, ecs::bytes_of(world.default_of(id)).data());
  game_.config->scene.set_resource(world, id);
  const v1::Type* const chosen = find_chosen(type);
  if (const absl::Status status = chosen == nullptr ? absl::OkStatus() : set(id, *chosen);
      !status.ok()) {
    game_.host.console.report_once(
        absl::StrCat("the setting ", type.name, " has its default: ", status.message()));
  }
}

// What cannot be carried over takes its default, since no setting is worth a game that cannot
// start.
absl::Status SettingsStore::set(ecs::TypeId id, const v1::Type& stored) {
  ecs::World& world = game_.world();
  ecs::Registry checked;
  const absl::StatusOr<ecs::TypeId> added = checked.add(from_wire(stored));
  if (!added.ok()) return added.status();
  const ecs::Type& before = checked.type(*added);
  std::string value = before.default_value;
  // An entity means nothing in another world.
  absl::Status status =
      ecs::Adoption(world.heap(), ecs::bytes_of(before.default_heap), [](ecs::EntityId) {
        return layout::kNullEntity;
      }).adopt(checked.layout(*added), ecs::writable_bytes_of(value));
  if (const ecs::Type& type = world.registry().type(id);
      status.ok() && ecs::layout_difference(type, before)) {
    ValueMigration migration(before.shape, type, world.registry(), game_.config->plan);
    status = migration.convert(ecs::bytes_of(value), 1, ecs::bytes_of(world.default_of(id)),
                               world.heap());
    if (status.ok()) status = migration.run_hook(game_);
    value = migration.values;
  }
  if (status.ok()) world.set_resource(id, ecs::bytes_of(value).data());
  return status;
}

void SettingsStore::note_changes() {
  if (installs_ != game_.installs()) follow_swap();
  for (auto& [name, setting] : settings_) {
    Value value = value_of(setting.id);
    if (value == setting.seen) continue;
    choose(setting.id, value);
    setting.seen = std::move(value);
  }
}

void SettingsStore::store() {
  // So that a slider which is dragged does not keep the disk busy.
  static constexpr std::chrono::milliseconds kTimeBetweenWrites{500};
  if (unstored_.empty() || path_.empty() || is_writing_.exchange(true)) return;
  v1::Settings changed;
  for (const std::string& name : std::exchange(unstored_, {}))
    *changed.add_values() = chosen_[name];
  writer_ = std::jthread([this, changed = std::move(changed)](const std::stop_token& stop) {
    const absl::Status status = update_settings(path_, changed);
    if (!status.ok() && !std::exchange(has_failed_, true))
      game_.host.console.report(absl::StrCat("the settings are not stored: ", status.message()));
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, kTimeBetweenWrites, [] { return false; });
    is_writing_ = false;
    game_.host.server.wake();
  });
}

void SettingsStore::close() {
  note_changes();
  writer_ = {};
  store();
  writer_ = {};
}

}  // namespace holm::kernel
