#include "kernel/swap/declarations.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/transport/wire.hpp"

namespace holm::kernel {
namespace {

constexpr int kMaxSystemsInPlugin = 1024;

absl::Status all_of(const std::vector<std::string>& faults) {
  return absl::InvalidArgumentError(absl::StrJoin(faults, "\n"));
}

ecs::Stages stages_from(const google::protobuf::RepeatedPtrField<v1::StageSpec>& specs) {
  ecs::Stages stages;
  for (const v1::StageSpec& stage : specs) {
    if (stage.is_default()) stages.default_stage = stages.names.size();
    stages.names.push_back(stage.name());
  }
  return stages;
}

// Its own former names, and then all its names in each package that its own was before.
std::vector<std::string> former_names_of(const ecs::Type& type, const v1::GameSpec& spec) {
  std::vector<std::string> names = type.former_names;
  const std::string package(ecs::package_of(type.name));
  const auto plugin = std::ranges::find(spec.plugins(), package, &v1::PluginSpec::name);
  if (plugin == spec.plugins().end()) return names;
  for (const std::string& former : plugin->former_names()) {
    if (std::ranges::count(spec.plugins(), former, &v1::PluginSpec::name) > 0) continue;
    names.push_back(former + type.name.substr(package.size()));
    for (const std::string& name : type.former_names) {
      if (ecs::package_of(name) == package) names.push_back(former + name.substr(package.size()));
    }
  }
  return names;
}

// A world has a type under both its names if it was saved, or went on, before the former name was
// declared.
void supersede_former_types(ecs::TypeId id, ecs::Registry& registry) {
  for (const std::string& name : registry.type(id).former_names) {
    const auto former = registry.by_name().find(name);
    if (former != registry.by_name().end() && former->second >= ecs::kBuiltInTypes &&
        registry.type(former->second).role == registry.type(id).role)
      registry.supersede(former->second, id);
  }
}

}  // namespace

absl::StatusOr<ecs::Registry> saved_types(const v1::Snapshot& saved) {
  ecs::Registry registry;
  for (const v1::Type& type : saved.types()) {
    if (type.role() > v1::ROLE_EVENT || type.transient() || ecs::is_setting(from_wire(type)) ||
        registry.by_name().contains(type.name()))
      continue;
    if (const auto id = registry.add(from_wire(type)); !id.ok()) return id.status();
  }
  return registry;
}

absl::StatusOr<ecs::Registry> with_present_types(ecs::Registry saved,
                                                 const ecs::Registry& present) {
  std::vector<std::string> names;
  for (const auto& [name, id] : present.by_name()) {
    if (id < ecs::kBuiltInTypes || !present.type(id).successor.empty()) continue;
    if (const auto put = saved.put(present.type(id)); !put.ok()) return put.status();
    names.push_back(name);
  }
  for (const std::string& name : names) {
    if (const auto id = saved.find(name); id.ok()) supersede_former_types(*id, saved);
  }
  return saved;
}

absl::StatusOr<ecs::Registry> gather_types(const v1::GameSpec& spec, const ecs::Registry& before,
                                           const Plugins& plugins) {
  std::vector<std::string> faults;
  std::map<std::string, const v1::Type*> types;
  for (const Plugin* plugin : plugins) {
    const std::string& package = plugin->name();
    for (const v1::Type& type : plugin->hello()->types()) {
      if (ecs::package_of(type.name()) != package) {
        faults.push_back(absl::StrCat(package, " declares the type \"", type.name(),
                                      "\", whose name does not begin with \"", package, ".\""));
      } else if (!types.emplace(type.name(), &type).second) {
        faults.push_back(type.name() + " is declared twice");
      }
    }
  }
  for (const v1::Type& type : spec.types()) types.emplace(type.name(), &type);

  ecs::Registry registry = before;
  for (const auto& [name, wire] : types) {
    ecs::Type type = from_wire(*wire);
    type.former_names = former_names_of(type, spec);
    std::erase_if(type.former_names,
                  [&](const std::string& former) { return types.contains(former); });
    const absl::Status status = registry.put(std::move(type)).status();
    if (!status.ok()) faults.emplace_back(status.message());
    if (absl::IsResourceExhausted(status)) break;
  }
  if (!faults.empty()) return all_of(faults);
  for (const auto& [name, wire] : types) {
    const ecs::TypeId id = *registry.find(name);
    supersede_former_types(id, registry);
    if (const absl::Status status = ecs::TypeRules().add(registry, id); !status.ok())
      faults.emplace_back(status.message());
  }

  for (const Plugin* plugin : plugins) {
    for (const v1::Type& type : plugin->hello()->imports()) {
      if (const auto id = registry.find_like(from_wire(type)); !id.ok()) {
        faults.push_back(absl::StrCat(plugin->name(), " does not fit the game's types, and needs ",
                                      "to be rebuilt: ", id.status().message()));
      }
    }
  }
  if (!faults.empty()) return all_of(faults);
  return registry;
}

ecs::TypeSet undeclared_types(const v1::GameSpec& spec, const ecs::Registry& registry,
                              const Plugins& plugins) {
  std::set<std::string> declared;
  for (const v1::Type& type : spec.types()) declared.insert(type.name());
  for (const Plugin* plugin : plugins) {
    for (const v1::Type& type : plugin->hello()->types()) declared.insert(type.name());
  }
  ecs::TypeSet undeclared;
  for (ecs::TypeId id = ecs::kBuiltInTypes; id < registry.size(); ++id) {
    const ecs::Type& type = registry.type(id);
    if (type.role <= ecs::Role::kResource && !type.transient && !declared.contains(type.name))
      undeclared.push_back(id);
  }
  return undeclared;
}

absl::StatusOr<v1::Welcome> welcome_for(const Plugin& plugin,
                                        const std::vector<v1::SceneInfo>& scenes,
                                        const ecs::Registry& registry, std::uint32_t tick_rate) {
  v1::Welcome welcome;
  welcome.set_version(kProtocolVersion);
  welcome.set_tick_rate(tick_rate);
  for (ecs::TypeId id = 0; id < registry.size(); ++id)
    *welcome.add_catalogue() = to_wire(registry.type(id));
  for (const v1::Type& declared : plugin.hello()->types()) {
    if (declared.role() != v1::ROLE_OPTIONS) continue;
    const ecs::TypeId id = *registry.find(declared.name());
    const v1::Type& type = welcome.catalogue(static_cast<int>(id));
    if (welcome.has_options()) return all_of({plugin.name() + " declares two types of options"});
    const v1::Values& options = *welcome.mutable_options() =
        plugin.spec().has_options() ? plugin.spec().options() : type.default_value();
    if (options.data().size() != type.shape().size() ||
        !ecs::check_local(registry.layout(id), options.data(), options.heap()).ok()) {
      return all_of({"the options given to " + plugin.name() + " are no " + type.name()});
    }
  }
  if (plugin.spec().has_options() && !welcome.has_options())
    return all_of({plugin.name() + " takes no options"});
  welcome.mutable_scenes()->Add(scenes.begin(), scenes.end());
  return welcome;
}

std::vector<v1::SceneInfo> scene_infos(const v1::GameSpec& spec) {
  std::vector<v1::SceneInfo> infos;
  for (const v1::SceneSpec& scene : spec.scenes()) {
    v1::SceneInfo& info = infos.emplace_back();
    info.set_name(scene.name());
    info.set_path(scene.path());
    std::size_t entities = 0;
    for (const auto& table : scene.scene().tables())
      entities += table.entities().size() / sizeof(ecs::EntityId);
    for (int i = 0; std::cmp_less(i, entities); ++i)
      info.add_entities(i < scene.entities_size() ? scene.entities(i) : "");
  }
  return infos;
}

absl::StatusOr<std::vector<ecs::System>> gather_systems(const Plugins& plugins,
                                                        const ecs::Registry& registry) {
  std::vector<std::string> faults;
  std::vector<ecs::System> systems;
  std::vector<std::string> backends;
  for (const Plugin* plugin : plugins) {
    const std::string& package = plugin->name();
    const auto& declared = plugin->declared()->systems();
    if (declared.size() > kMaxSystemsInPlugin) {
      faults.push_back(absl::StrCat(package, " has more than ", kMaxSystemsInPlugin, " systems"));
      continue;
    }
    if (plugin->declared()->backend()) backends.push_back(package);
    for (const v1::Trigger hook : {v1::TRIGGER_SAVE, v1::TRIGGER_LOAD}) {
      if (std::ranges::count(declared, hook, &v1::System::trigger) > 1) {
        faults.push_back(package + " has more than one save hook or load hook");
      }
    }
    for (const v1::System& wire : declared) {
      const std::string name = package + "." + wire.name();
      absl::StatusOr<ecs::System> system = from_wire(wire, package, registry);
      if (!system.ok()) {
        faults.push_back(absl::StrCat(name, ": ", system.status().message()));
      } else if (const absl::Status status = ecs::validate(*system, registry); !status.ok()) {
        faults.push_back(absl::StrCat(name, " ", status.message()));
      } else {
        systems.push_back(*std::move(system));
      }
    }
  }
  if (backends.size() > 1) {
    faults.push_back(absl::StrJoin(backends, " and ") +
                     " are backends, and a game has at most one");
  }
  if (!faults.empty()) return all_of(faults);
  return systems;
}

ecs::PlanRules plan_rules(const v1::GameSpec& spec, std::uint32_t tick_rate) {
  ecs::PlanRules rules{
      .tick = stages_from(spec.stages()),
      .frame = stages_from(spec.frame_stages()),
      .absent_packages = {spec.absent_packages().begin(), spec.absent_packages().end()},
      .tick_rate = tick_rate};
  for (const v1::SystemOverride& wire : spec.overrides()) {
    ecs::Override& change = rules.overrides.emplace_back(ecs::Override{.system = wire.system(),
                                                                       .disabled = wire.disabled(),
                                                                       .stage = wire.stage(),
                                                                       .origin = wire.origin()});
    if (wire.has_before())
      change.before.emplace(wire.before().names().begin(), wire.before().names().end());
    if (wire.has_after())
      change.after.emplace(wire.after().names().begin(), wire.after().names().end());
  }
  return rules;
}

void apply_filters(const v1::GameSpec& spec, const Plugins& plugins,
                   const std::vector<ecs::System>& systems, ecs::PlanRules& rules) {
  auto next = systems.begin();
  for (const Plugin* plugin : plugins) {
    for (const v1::System& declared : plugin->declared()->systems()) {
      const ecs::System& system = *next++;
      const auto has = [&](const std::string& attribute) {
        return std::ranges::count(declared.attributes(), attribute, &v1::Attribute::name) > 0;
      };
      const bool only_answers = declared.trigger() == v1::TRIGGER_MANUAL && system.only_reads();
      const auto selects = [&](const v1::SystemFilter& filter) {
        return (filter.triggers().empty() ||
                (!only_answers && std::ranges::count(filter.triggers(), declared.trigger()) > 0)) &&
               (filter.with_attribute().empty() || has(filter.with_attribute())) &&
               (filter.without_attribute().empty() || !has(filter.without_attribute()));
      };
      if (std::ranges::any_of(spec.filters(), selects))
        rules.overrides.push_back({.system = system.name, .disabled = true});
    }
  }
}

}  // namespace holm::kernel
