#include "kernel/swap/pending_build.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/execute/calls/bound_system.hpp"
#include "kernel/swap/plan_report.hpp"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {
namespace {

template <typename Messages>
bool are_equal(const Messages& left, const Messages& right) {
  return std::ranges::equal(left, right, [](const auto& one, const auto& other) {
    return one.SerializeAsString() == other.SerializeAsString();
  });
}

std::vector<std::string> followed_in(const v1::Welcome& welcome, const v1::Declare& declared) {
  const auto is_followed = [&](const v1::Attribute& attribute) {
    return std::ranges::count(declared.followed_attributes(), attribute.name()) > 0;
  };
  std::vector<std::string> types;
  for (const v1::Type& type : welcome.catalogue()) {
    if (declared.follows_catalogue() || std::ranges::any_of(type.attributes(), is_followed) ||
        std::ranges::count(declared.followed_types(), type.name()) > 0)
      types.push_back(type.SerializeAsString());
  }
  return types;
}

}  // namespace

PendingBuild::PendingBuild(v1::GameSpec spec, Host& host, Present present)
    : spec_(std::move(spec)),
      host_(host),
      present_(present),
      keeps_scenes_(present.config && !spec_.has_scene()),
      scene_infos_(keeps_scenes_ ? present.config->scene_infos : scene_infos(spec_)) {}

absl::StatusOr<bool> PendingBuild::advance() {
  absl::Status status = std::exchange(has_started_, true) ? absl::OkStatus() : start_plugins();
  if (status.ok()) status = poll();
  const auto all_have = [&](const auto& said) {
    return std::ranges::all_of(
        new_slots, [&](const PluginSlot& slot) { return (*slot.plugin.*said)().has_value(); });
  };
  if (status.ok() && !registry && all_have(&Plugin::hello)) status = welcome();
  if (!status.ok()) return status;
  if (config) return true;
  if (!registry || !all_have(&Plugin::declared)) return false;

  const absl::StatusOr<std::vector<ecs::System>> systems = gather_systems(plugins(), *registry);
  if (!systems.ok()) return systems.status();
  if (spec_.declare_only()) return true;
  ecs::PlanRules rules = plan_rules(spec_, present_.tick_rate);
  apply_filters(present_.first, plugins(), *systems, rules);
  absl::StatusOr<ecs::Plan> plan = ecs::make_plan(*systems, rules);
  if (!plan.ok()) return plan.status();
  if (status = renew_those_with_other_access(*plan); !status.ok()) return status;
  if (!all_have(&Plugin::declared)) return false;

  v1::Plan report = report_plan(*plan, plugins(), *registry, present_.tick_rate);
  config = GameConfig{.members = std::move(members_),
                      .plan = *std::move(plan),
                      .report = std::move(report),
                      .scene_infos = scene_infos_,
                      .undeclared = undeclared_types(spec_, *registry, plugins())};
  if (!spec_.plan_only()) status = compile_scenes();
  if (!status.ok()) return status;
  spec_.clear_scene();
  spec_.clear_scenes();
  config->spec = spec_;
  return true;
}

Instant PendingBuild::next_deadline() const {
  Instant deadline = Instant::max();
  for (const PluginSlot& slot : new_slots)
    deadline = std::min(deadline, slot.plugin->next_deadline());
  return deadline;
}

absl::Status PendingBuild::await(const WhileHeld& while_held) {
  while (!host_.is_stopping) {
    const absl::StatusOr<bool> is_ready = advance();
    if (!is_ready.ok() || *is_ready) return is_ready.status();
    if (std::ranges::any_of(new_slots,
                            [](const PluginSlot& slot) { return slot.plugin->is_held(); }))
      while_held();
    host_.server.poll(next_deadline());
  }
  return absl::CancelledError("stopped before the game began");
}

bool PendingBuild::retires(const PluginSlot& slot) const {
  const std::string& name = slot.plugin->name();
  return std::ranges::count(config->members, name, &GameConfig::Member::name) == 0 ||
         find_slot(new_slots, name) != nullptr;
}

absl::Status PendingBuild::start_plugins() {
  for (const v1::PluginSpec& plugin : spec_.plugins()) {
    if (!ecs::is_package_name(plugin.name()))
      return absl::InvalidArgumentError('"' + plugin.name() + "\" is no name for a package");
    if (std::ranges::count(spec_.plugins(), plugin.name(), &v1::PluginSpec::name) > 1)
      return absl::InvalidArgumentError(plugin.name() + " is in the game twice");
    const PluginSlot* slot = find_slot(present_.slots, plugin.name());
    const bool keeps_process =
        slot != nullptr && (slot->plugin->is_external() ||
                            (slot->has_spec(plugin) && !slot->plugin->has_lost_build()));
    if (!keeps_process) new_slots.emplace_back(plugin, host_).plugin->start();
  }
  return absl::OkStatus();
}

absl::Status PendingBuild::poll() {
  for (PluginSlot& slot : new_slots) {
    Plugin& plugin = *slot.plugin;
    const Plugin::Event event = plugin.poll(std::chrono::steady_clock::now());
    if (std::holds_alternative<const v1::FromPlugin*>(event)) plugin.fail("spoke out of turn");
    if (!slot.is_quarantined()) continue;
    return absl::AbortedError(!present_.config ? "the game cannot start without " + plugin.name()
                                               : plugin.start_failure());
  }
  return absl::OkStatus();
}

std::vector<const Plugin*> PendingBuild::plugins() const {
  std::vector<const Plugin*> plugins;
  for (const v1::PluginSpec& plugin : spec_.plugins()) {
    const PluginSlot* slot = find_slot(new_slots, plugin.name());
    plugins.push_back(
        (slot != nullptr ? slot : find_slot(present_.slots, plugin.name()))->plugin.get());
  }
  return plugins;
}

absl::Status PendingBuild::welcome() {
  absl::StatusOr<ecs::Registry> types = gather_types(spec_, present_.types, plugins());
  if (!types.ok()) return types.status();
  registry = *std::move(types);
  for (const Plugin* plugin : plugins()) {
    absl::StatusOr<v1::Welcome> welcome =
        welcome_for(*plugin, scene_infos_, *registry, present_.tick_rate);
    if (!welcome.ok()) return welcome.status();
    welcome->set_headless(present_.first.headless());
    members_.push_back({plugin->name(), *welcome});
    if (const PluginSlot* new_slot = find_slot(new_slots, plugin->name())) {
      new_slot->plugin->set_welcome(*std::move(welcome));
    } else if (const PluginSlot& slot = *find_slot(present_.slots, plugin->name());
               is_outdated(slot, *welcome)) {
      if (absl::Status status = renew(slot); !status.ok()) return status;
    }
  }
  return poll();
}

// Whether its process relies on something that it was told, and that no longer holds.
bool PendingBuild::is_outdated(const PluginSlot& slot, const v1::Welcome& welcome) const {
  const v1::Welcome& told = slot.plugin->welcome();
  const v1::Declare& declared = *slot.plugin->declared();
  if (followed_in(told, declared) != followed_in(welcome, declared)) return true;
  const auto any_system = [&](const auto& condition) {
    return std::ranges::any_of(
        slot.systems, [&](const BoundSystem* system) { return condition(system->declaration()); });
  };
  for (int id = 0; id < told.catalogue_size(); ++id) {
    if (any_system([&](const ecs::System& system) { return system.names(id); }) &&
        told.catalogue(id).SerializeAsString() != welcome.catalogue(id).SerializeAsString())
      return true;
  }
  return !are_equal(told.scenes(), welcome.scenes()) &&
         any_system([](const ecs::System& system) { return system.commands; });
}

absl::Status PendingBuild::renew(const PluginSlot& slot) {
  const std::string& name = slot.plugin->name();
  if (slot.plugin->is_external()) {
    return absl::FailedPreconditionError(
        name + " would need a new process for this, and is external; start the game again");
  }
  Plugin& plugin = *new_slots.emplace_back(slot.plugin->spec(), host_).plugin;
  plugin.set_welcome(std::ranges::find(members_, name, &GameConfig::Member::name)->welcome);
  plugin.start();
  return absl::OkStatus();
}

// A process keeps what it has mapped, so systems that are disabled or replaced can take a new one.
absl::Status PendingBuild::renew_those_with_other_access(const ecs::Plan& plan) {
  for (const GameConfig::Member& member : members_) {
    if (find_slot(new_slots, member.name) != nullptr) continue;
    ecs::TypeSet touches;
    ecs::TypeSet writes;
    for (const ecs::Composition::Member& each : plan.composition.members) {
      if (!each.runs() || ecs::package_of(each.system.name) != member.name) continue;
      const ecs::Footprint footprint(each.system);
      for (const ecs::TypeId type : footprint.touches) ecs::insert(touches, type);
      for (const ecs::TypeId type : footprint.writes) ecs::insert(writes, type);
    }
    const PluginSlot& slot = *find_slot(present_.slots, member.name);
    if (touches == slot.touches && writes == slot.writes) continue;
    if (absl::Status status = renew(slot); !status.ok()) return status;
  }
  return absl::OkStatus();
}

absl::Status PendingBuild::compile_scenes() try {
  if (keeps_scenes_) {
    config->scene = present_.config->scene;
    config->scene.convert(present_.scene_types, *registry);
    config->scenes = present_.config->scenes;
    for (ecs::Scene& scene : config->scenes) scene.convert(present_.scene_types, *registry);
    return absl::OkStatus();
  }
  const auto compile = [&](v1::Snapshot& wire, const std::string& subject, ecs::Scene& to) {
    ecs::Snapshot snapshot = from_wire(std::move(wire));
    absl::StatusOr<ecs::Scene> scene = ecs::Scene::compile(*registry, snapshot);
    if (!scene.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(subject, " does not fit: ", scene.status().message()));
    }
    to = *std::move(scene);
    return absl::OkStatus();
  };
  absl::Status status = compile(*spec_.mutable_scene(), "the scene", config->scene);
  for (v1::SceneSpec& named : *spec_.mutable_scenes()) {
    status.Update(compile(*named.mutable_scene(), "the scene " + named.name(),
                          config->scenes.emplace_back()));
  }
  return status;
} catch (const std::length_error& error) {
  return absl::ResourceExhaustedError(absl::StrCat("in the scenes, ", error.what()));
}

}  // namespace holm::kernel
