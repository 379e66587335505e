#include "kernel/runtime/audition.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/host/wire.hpp"
#include "kernel/runtime/bound_system.hpp"
#include "kernel/runtime/plan_report.hpp"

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

Audition::Audition(v1::GameSpec spec, Host& host, Present present)
    : spec_(std::move(spec)),
      host_(host),
      present_(present),
      keeps_scenes_(present.lineup && !spec_.has_scene()),
      scene_infos_(keeps_scenes_ ? present.lineup->scene_infos : scene_infos(spec_)) {}

absl::StatusOr<bool> Audition::advance() {
  absl::Status status = std::exchange(has_started_, true) ? absl::OkStatus() : start_plugins();
  if (status.ok()) status = poll();
  const auto all_have = [&](const auto& said) {
    return std::ranges::all_of(
        newcomers, [&](const Seat& seat) { return (*seat.plugin.*said)().has_value(); });
  };
  if (status.ok() && !registry && all_have(&Plugin::hello)) status = welcome();
  if (!status.ok()) return status;
  if (lineup) return true;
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
  lineup = Lineup{.members = std::move(members_),
                  .plan = *std::move(plan),
                  .report = std::move(report),
                  .scene_infos = scene_infos_,
                  .undeclared = undeclared_types(spec_, *registry, plugins())};
  if (!spec_.plan_only()) status = compile_scenes();
  if (!status.ok()) return status;
  spec_.clear_scene();
  spec_.clear_scenes();
  lineup->spec = spec_;
  return true;
}

Instant Audition::next_deadline() const {
  Instant deadline = Instant::max();
  for (const Seat& seat : newcomers) deadline = std::min(deadline, seat.plugin->next_deadline());
  return deadline;
}

absl::Status Audition::start_plugins() {
  for (const v1::PluginSpec& plugin : spec_.plugins()) {
    if (!ecs::is_package_name(plugin.name()))
      return absl::InvalidArgumentError('"' + plugin.name() + "\" is no name for a package");
    if (std::ranges::count(spec_.plugins(), plugin.name(), &v1::PluginSpec::name) > 1)
      return absl::InvalidArgumentError(plugin.name() + " is in the game twice");
    const Seat* seat = find_seat(present_.seats, plugin.name());
    const bool keeps_process =
        seat != nullptr && (seat->plugin->is_external() ||
                            (seat->has_spec(plugin) && !seat->plugin->has_lost_build()));
    if (!keeps_process) newcomers.emplace_back(plugin, host_).plugin->start();
  }
  return absl::OkStatus();
}

absl::Status Audition::poll() {
  for (Seat& seat : newcomers) {
    Plugin& plugin = *seat.plugin;
    const Plugin::Event event = plugin.poll(std::chrono::steady_clock::now());
    if (std::holds_alternative<const v1::FromPlugin*>(event)) plugin.fail("spoke out of turn");
    if (!seat.is_quarantined()) continue;
    return absl::AbortedError(!present_.lineup ? "the game cannot start without " + plugin.name()
                                               : plugin.start_failure());
  }
  return absl::OkStatus();
}

std::vector<const Plugin*> Audition::plugins() const {
  std::vector<const Plugin*> plugins;
  for (const v1::PluginSpec& plugin : spec_.plugins()) {
    const Seat* seat = find_seat(newcomers, plugin.name());
    plugins.push_back(
        (seat != nullptr ? seat : find_seat(present_.seats, plugin.name()))->plugin.get());
  }
  return plugins;
}

absl::Status Audition::welcome() {
  absl::StatusOr<ecs::Registry> types = gather_types(spec_, present_.types, plugins());
  if (!types.ok()) return types.status();
  registry = *std::move(types);
  for (const Plugin* plugin : plugins()) {
    absl::StatusOr<v1::Welcome> welcome =
        welcome_for(*plugin, scene_infos_, *registry, present_.tick_rate);
    if (!welcome.ok()) return welcome.status();
    welcome->set_headless(present_.first.headless());
    members_.push_back({plugin->name(), *welcome});
    if (const Seat* newcomer = find_seat(newcomers, plugin->name())) {
      newcomer->plugin->set_welcome(*std::move(welcome));
    } else if (const Seat& seat = *find_seat(present_.seats, plugin->name());
               is_outdated(seat, *welcome)) {
      if (absl::Status status = renew(seat); !status.ok()) return status;
    }
  }
  return poll();
}

// Whether its process relies on something that it was told, and that no longer holds.
bool Audition::is_outdated(const Seat& seat, const v1::Welcome& welcome) const {
  const v1::Welcome& told = seat.plugin->welcome();
  const v1::Declare& declared = *seat.plugin->declared();
  if (followed_in(told, declared) != followed_in(welcome, declared)) return true;
  const auto any_system = [&](const auto& condition) {
    return std::ranges::any_of(
        seat.systems, [&](const BoundSystem* system) { return condition(system->declaration()); });
  };
  for (int id = 0; id < told.catalogue_size(); ++id) {
    if (any_system([&](const ecs::System& system) { return system.names(id); }) &&
        told.catalogue(id).SerializeAsString() != welcome.catalogue(id).SerializeAsString())
      return true;
  }
  return !are_equal(told.scenes(), welcome.scenes()) &&
         any_system([](const ecs::System& system) { return system.commands; });
}

absl::Status Audition::renew(const Seat& seat) {
  const std::string& name = seat.plugin->name();
  if (seat.plugin->is_external()) {
    return absl::FailedPreconditionError(
        name + " would need a new process for this, and is external; start the game again");
  }
  Plugin& plugin = *newcomers.emplace_back(seat.plugin->spec(), host_).plugin;
  plugin.set_welcome(std::ranges::find(members_, name, &Lineup::Member::name)->welcome);
  plugin.start();
  return absl::OkStatus();
}

// A process keeps what it has mapped, so systems that are disabled or replaced can take a new one.
absl::Status Audition::renew_those_with_other_access(const ecs::Plan& plan) {
  for (const Lineup::Member& member : members_) {
    if (find_seat(newcomers, member.name) != nullptr) continue;
    ecs::TypeSet touches;
    ecs::TypeSet writes;
    for (const ecs::Composition::Member& each : plan.composition.members) {
      if (!each.runs() || ecs::package_of(each.system.name) != member.name) continue;
      const ecs::Footprint footprint(each.system);
      for (const ecs::TypeId type : footprint.touches) ecs::insert(touches, type);
      for (const ecs::TypeId type : footprint.writes) ecs::insert(writes, type);
    }
    const Seat& seat = *find_seat(present_.seats, member.name);
    if (touches == seat.touches && writes == seat.writes) continue;
    if (absl::Status status = renew(seat); !status.ok()) return status;
  }
  return absl::OkStatus();
}

absl::Status Audition::compile_scenes() try {
  if (keeps_scenes_) {
    lineup->scene = present_.lineup->scene;
    lineup->scene.convert(present_.scene_types, *registry);
    lineup->scenes = present_.lineup->scenes;
    for (ecs::Scene& scene : lineup->scenes) scene.convert(present_.scene_types, *registry);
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
  absl::Status status = compile(*spec_.mutable_scene(), "the scene", lineup->scene);
  for (v1::SceneSpec& named : *spec_.mutable_scenes()) {
    status.Update(compile(*named.mutable_scene(), "the scene " + named.name(),
                          lineup->scenes.emplace_back()));
  }
  return status;
} catch (const std::length_error& error) {
  return absl::ResourceExhaustedError(absl::StrCat("in the scenes, ", error.what()));
}

}  // namespace holm::kernel
