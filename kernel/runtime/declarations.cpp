#include "kernel/runtime/declarations.hpp"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/host/wire.hpp"

namespace holm::kernel {
namespace {

constexpr int kMaxSystemsInPlugin = 1024;

absl::Status all_of(const std::vector<std::string>& faults) {
  return absl::InvalidArgumentError(absl::StrJoin(faults, "\n"));
}

}  // namespace

absl::StatusOr<ecs::Registry> gather_types(const v1::GameSpec& spec,
                                           const std::deque<Seat>& seats) {
  std::vector<std::string> faults;
  std::map<std::string, const v1::Type*> types;
  for (const Seat& seat : seats) {
    const std::string& package = seat.plugin.name();
    for (const v1::Type& type : seat.plugin.hello()->types()) {
      if (ecs::package_of(type.name()) != package) {
        faults.push_back(absl::StrCat(package, " declares the type \"", type.name(),
                                      "\", whose name does not begin with \"", package, ".\""));
      } else if (!types.emplace(type.name(), &type).second) {
        faults.push_back(type.name() + " is declared twice");
      }
    }
  }
  for (const v1::Type& type : spec.types()) types.emplace(type.name(), &type);

  ecs::Registry registry;
  for (const auto& [name, type] : types) {
    const absl::Status status = registry.add(from_wire(*type)).status();
    if (!status.ok()) faults.emplace_back(status.message());
    if (absl::IsResourceExhausted(status)) break;
  }
  if (!faults.empty()) return all_of(faults);

  for (const Seat& seat : seats) {
    for (const v1::Type& type : seat.plugin.hello()->imports()) {
      if (const auto id = registry.find_like(from_wire(type)); !id.ok()) {
        faults.push_back(absl::StrCat(seat.plugin.name(),
                                      " does not fit the game's types, and needs ",
                                      "to be rebuilt: ", id.status().message()));
      }
    }
  }
  if (!faults.empty()) return all_of(faults);
  return registry;
}

absl::StatusOr<std::vector<ecs::System>> gather_systems(const std::deque<Seat>& seats,
                                                        const ecs::Registry& registry) {
  std::vector<std::string> faults;
  std::vector<ecs::System> systems;
  for (const Seat& seat : seats) {
    const std::string& package = seat.plugin.name();
    const auto& declared = seat.plugin.declared()->systems();
    if (declared.size() > kMaxSystemsInPlugin) {
      faults.push_back(absl::StrCat(package, " has more than ", kMaxSystemsInPlugin, " systems"));
      continue;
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
  if (!faults.empty()) return all_of(faults);
  return systems;
}

ecs::PlanRules plan_rules(const v1::GameSpec& spec) {
  ecs::PlanRules rules{
      .absent_packages = {spec.absent_packages().begin(), spec.absent_packages().end()}};
  for (const v1::StageSpec& stage : spec.stages()) {
    if (stage.is_default()) rules.default_stage = rules.stages.size();
    rules.stages.push_back(stage.name());
  }
  return rules;
}

}  // namespace holm::kernel
