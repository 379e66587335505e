#include "kernel/swap/plan_report.hpp"

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

using Member = ecs::Composition::Member;

// What `first` does that keeps `second`, called "it", from running beside it.
std::string reason_for(const Member& first, const Member& second, const ecs::Registry& registry) {
  const ecs::Footprint& its = second.footprint;
  const auto phrase = [&](const char* verb, ecs::TypeId type, const char* its_verb) {
    return absl::StrCat(verb, " ", registry.type(type).name, ", which it ", its_verb);
  };
  if (const auto type = ecs::intersect(first.footprint.writes, its.writes))
    return phrase("writes", *type, "writes too");
  if (const auto type = ecs::intersect(first.footprint.writes, its.touches))
    return phrase("writes", *type, "reads");
  if (const auto type = ecs::intersect(first.footprint.touches, its.writes))
    return phrase("reads", *type, "writes");
  if (const auto type = ecs::intersect(first.footprint.sends, its.receives)) {
    if (*type == ecs::kTransactionOutcome)
      return "may queue transactions, whose outcomes it receives";
    return phrase("sends", *type, "receives");
  }
  if (const auto type = ecs::intersect(first.footprint.receives, its.sends)) {
    if (*type == ecs::kTransactionOutcome)
      return "receives the outcomes of transactions, which it may queue";
    return phrase("receives", *type, "sends");
  }
  return "is put ahead of it by `before` or `after`";
}

void add_waves(const std::vector<ecs::Wave>& waves, const std::vector<Member>& members,
               google::protobuf::RepeatedPtrField<v1::Plan::Wave>& to) {
  for (const ecs::Wave& wave : waves) {
    v1::Plan::Wave& out = *to.Add();
    out.set_stage(wave.stage);
    for (const std::size_t id : wave.systems) out.add_systems(members[id].system.name);
  }
}

/// It changes nothing that is saved, as one that only sends lines to draw.
bool only_sends_transient(const Member& member, const ecs::Registry& registry) {
  const auto is_transient = [&](ecs::TypeId type) { return registry.type(type).transient; };
  const ecs::System& system = member.system;
  return !system.commands && !system.sends.empty() &&
         std::ranges::all_of(system.sends, is_transient) &&
         std::ranges::all_of(member.footprint.writes, [&](ecs::TypeId type) {
           return std::ranges::count(system.sends, type) > 0;
         });
}

void warn_of_frame_writes(const std::vector<Member>& members, const ecs::Registry& registry,
                          v1::Plan& report) {
  for (const Member& writer : members) {
    if (!writer.runs() || writer.system.trigger != ecs::Trigger::kFrame) continue;
    for (const Member& reader : members) {
      const auto type = ecs::intersect(writer.footprint.writes, reader.footprint.touches);
      if (!type || !reader.runs() || reader.system.trigger != ecs::Trigger::kFixed) continue;
      if (only_sends_transient(reader, registry)) continue;
      report.add_warnings(absl::StrCat("the frame system ", writer.system.name, " writes ",
                                       registry.type(*type).name, ", which the fixed system ",
                                       reader.system.name,
                                       " reads, so the game's course depends on the frame rate"));
    }
  }
}

}  // namespace

v1::Plan report_plan(const ecs::Plan& plan, const Plugins& plugins, const ecs::Registry& registry,
                     std::uint32_t tick_rate) {
  const std::vector<Member>& members = plan.composition.members;
  v1::Plan report;
  report.set_tick_rate(tick_rate);
  for (const Plugin* plugin : plugins) {
    if (plugin->declared()->backend()) report.set_backend(plugin->name());
    for (const v1::System& declaration : plugin->declared()->systems()) {
      const Member& member = members[report.systems_size()];
      v1::Plan::Entry& entry = *report.add_systems();
      entry.set_name(member.system.name);
      *entry.mutable_declaration() = declaration;
      entry.set_disabled(member.disabled);
      if (member.replaced_by) entry.set_replaced_by(members[*member.replaced_by].system.name);
    }
  }
  add_waves(plan.start, members, *report.mutable_start());
  add_waves(plan.tick, members, *report.mutable_tick());
  add_waves(plan.frame, members, *report.mutable_frame());

  for (const auto [first, second] : plan.waits) {
    v1::Plan::Wait& wait = *report.mutable_systems(static_cast<int>(second))->add_waits();
    wait.set_system(members[first].system.name);
    wait.set_reason(reason_for(members[first], members[second], registry));
  }
  for (const auto [first, second] : plan.unordered) {
    report.add_warnings(absl::StrCat(members[second].system.name, " runs after ",
                                     members[first].system.name,
                                     " only because of the order of the packages, and that one ",
                                     reason_for(members[first], members[second], registry),
                                     "; settle it with `before` or `after`"));
  }
  warn_of_frame_writes(members, registry, report);
  return report;
}

}  // namespace holm::kernel
