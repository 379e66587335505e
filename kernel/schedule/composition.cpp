#include "kernel/schedule/composition.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "holm/suggestion.hpp"
#include "kernel/schedule/precedence.hpp"

namespace holm::ecs {
namespace {

using Member = Composition::Member;

std::optional<std::size_t> declared_as(const std::vector<Member>& members,
                                       const std::string& name) {
  const auto found = std::ranges::find(
      members, name, [](const Member& each) -> auto& { return each.system.name; });
  if (found == members.end()) return std::nullopt;
  return found - members.begin();
}

class Composer {
 public:
  Composer(Composition& composition, const PlanRules& rules, std::vector<std::string>& faults)
      : composition_(composition), members_(composition.members), rules_(rules), faults_(faults) {}

  void disable() {
    for (const Override& change : rules_.overrides) {
      if (const auto id = declared_as(members_, change.system)) {
        members_[*id].disabled |= change.disabled;
      } else {
        require_system(change.origin + ": ", change.system, "");
      }
    }
  }

  void replace() {
    for (std::size_t id = 0; id < members_.size(); ++id) {
      Member& member = members_[id];
      if (member.system.replaces.empty() || member.disabled) continue;
      const auto original = declared_as(members_, member.system.replaces);
      if (!original) {
        require_system(member.system.name + ": ", member.system.replaces, " to replace");
      } else if (const auto reason = why_not_replace(member.system, members_[*original])) {
        faults_.push_back(absl::StrCat(member.system.name, " cannot replace ",
                                       member.system.replaces, ": ", *reason));
      } else {
        members_[*original].replaced_by = id;
        inherit(member, members_[*original]);
      }
    }
  }

  void move() {
    for (const Override& change : rules_.overrides) {
      const std::optional<std::size_t> id = composition_.find(change.system);
      if (!id || (change.stage.empty() && !change.before && !change.after)) continue;
      Member& member = members_[*id];
      member.origin = change.origin + ": ";
      if (member.system.trigger > Trigger::kFrame) {
        faults_.push_back(member.origin + change.system +
                          " runs in no stage, so it cannot be moved");
        continue;
      }
      if (!change.stage.empty()) member.system.stage = change.stage;
      if (change.before) member.system.before = *change.before;
      if (change.after) member.system.after = *change.after;
    }
  }

  void join_asks() {
    Precedence answers_first(members_.size());
    for (std::size_t id = 0; id < members_.size(); ++id) {
      Member& member = members_[id];
      for (const std::string& name : member.system.asks) {
        std::optional<std::size_t> callee =
            member.runs() ? find_callee(member, name) : std::nullopt;
        if (callee && !answers_first.add(*callee, id)) {
          std::vector<std::string> chain{member.system.name};
          for (const std::size_t each : answers_first.path(id, *callee)) {
            chain.insert(chain.begin() + 1, members_[each].system.name);
          }
          faults_.push_back("these systems ask each other in a cycle: " +
                            absl::StrJoin(chain, " asks "));
          callee.reset();
        }
        member.callees.push_back(callee);
      }
    }
    for (const std::size_t callee : answers_first.order()) {
      for (const std::size_t caller : answers_first.successors(callee)) {
        for (const TypeId type : members_[callee].footprint.touches) {
          insert(members_[caller].footprint.touches, type);
        }
      }
    }
  }

 private:
  void require_system(const std::string& prefix, const std::string& name, const char* purpose) {
    if (const auto error = composition_.check_name(name, purpose, rules_))
      faults_.push_back(prefix + *error);
  }

  std::optional<std::string> why_not_replace(const System& system, const Member& original) const {
    if (original.replaced_by) {
      return members_[*original.replaced_by].system.name +
             " replaces it too; disable one of them in game.toml";
    }
    if (!original.system.replaces.empty()) {
      return "that is a replacement itself; replace " + original.system.replaces +
             ", and disable it";
    }
    if (original.system.trigger != system.trigger) return "they are not triggered in the same way";
    if (original.system.argument != system.argument || original.system.answer != system.answer) {
      return "their arguments or answers differ";
    }
    return std::nullopt;
  }

  static void inherit(Member& member, const Member& original) {
    System& system = member.system;
    member.disabled = original.disabled;
    if (!system.stage.empty() && system.stage != original.system.stage) return;
    system.stage = original.system.stage;
    system.before.insert(system.before.end(), original.system.before.begin(),
                         original.system.before.end());
    system.after.insert(system.after.end(), original.system.after.begin(),
                        original.system.after.end());
  }

  std::optional<std::size_t> find_callee(const Member& caller, const std::string& name) {
    const std::optional<std::size_t> callee = composition_.find(name);
    if (!callee) {
      require_system(caller.system.name + ": ", name, " to ask");
      return std::nullopt;
    }
    const System& system = members_[*callee].system;
    if (system.trigger != Trigger::kManual || !system.only_reads()) {
      faults_.push_back(absl::StrCat(caller.system.name, " cannot ask ", system.name,
                                     ", which is not a manual system that only reads; to change "
                                     "the world, call a manual system in a transaction"));
      return std::nullopt;
    }
    return members_[*callee].disabled ? std::nullopt : callee;
  }

  Composition& composition_;
  std::vector<Member>& members_;
  const PlanRules& rules_;
  std::vector<std::string>& faults_;
};

}  // namespace

Composition::Composition(std::span<const System> systems, const PlanRules& rules,
                         std::vector<std::string>& faults) {
  for (const System& system : systems) {
    if (declared_as(members, system.name)) faults.push_back(system.name + " is declared twice");
    members.push_back({system, Footprint(system)});
  }
  Composer composer(*this, rules, faults);
  composer.disable();
  composer.replace();
  composer.move();
  composer.join_asks();

  std::vector<bool> stands_in(members.size());
  for (const Member& member : members) {
    if (member.replaced_by) stands_in[*member.replaced_by] = true;
  }
  for (std::size_t id = 0; id < members.size(); ++id) {
    if (!stands_in[id]) order.push_back(members[id].replaced_by.value_or(id));
  }
}

std::optional<std::size_t> Composition::find(const std::string& name) const {
  const std::optional<std::size_t> id = declared_as(members, name);
  return id && members[*id].replaced_by ? members[*id].replaced_by : id;
}

std::optional<std::string> Composition::check_name(const std::string& name, const char* purpose,
                                                   const PlanRules& rules) const {
  if (std::ranges::count(rules.absent_packages, package_of(name)) > 0) return std::nullopt;
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.system.name);
  return absl::StrCat("no system \"", name, "\"", purpose, suggestion(name, names));
}

}  // namespace holm::ecs
