#include "kernel/schedule/system.hpp"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace holm::ecs {
namespace {

absl::Status invalid(const std::string& cause) { return absl::InvalidArgumentError(cause); }

bool is_plain_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-';
  });
}

bool excludes(const Query& query, const Query& other) {
  return std::ranges::any_of(query, [&](const Term& without) {
    return without.access == Access::kWithout && without.group == 0 &&
           std::ranges::any_of(other, [&](const Term& term) {
             return term.type == without.type && term.is_required();
           });
  });
}

// A term of `left` and another of `right` that reach the same values, one of them to write.
const Term* find_alias(const Query& left, const Query& right) {
  for (const Term& one : left) {
    for (const Term& other : right) {
      if (&one != &other && one.type == other.type && one.access == Access::kWrite &&
          other.has_column()) {
        return &one;
      }
    }
  }
  return nullptr;
}

absl::Status validate_term(const Term& term, const std::string& type) {
  if (term.access < Access::kRead || term.access > Access::kWithout ||
      term.filter < Filter::kNone || term.filter > Filter::kChanged) {
    return invalid("asks for " + type + " with an unknown access or filter");
  }
  if (term.optional && !term.has_column()) {
    return invalid("makes " + type + " optional, but neither reads nor writes it");
  }
  if (term.group != 0 && term.has_column()) {
    return invalid("has " + type + " in an Or, which takes only With, Without, Added and Changed");
  }
  if (term.filter != Filter::kNone && (term.optional || term.access == Access::kWithout)) {
    return invalid("filters on " + type + ", but does not require it");
  }
  if (term.type < kBuiltInTypes && term.access == Access::kWrite) {
    return invalid("writes " + type + " in place; change a parent with a command");
  }
  return absl::OkStatus();
}

absl::Status validate_queries(const std::vector<Query>& queries, const Registry& registry) {
  for (const Query& query : queries) {
    for (const Term& term : query) {
      absl::Status status = validate_term(term, registry.type(term.type).name);
      if (!status.ok()) return status;
    }
    if (excludes(query, query)) return invalid("has a query that excludes what it requires");
    for (const Query& other : queries) {
      const Term* alias = find_alias(query, other);
      if (alias == nullptr || excludes(query, other) || excludes(other, query)) continue;
      return invalid("can reach one " + registry.type(alias->type).name +
                     " twice, and writes it; use one query, or keep two apart with a component "
                     "that one requires and the other excludes");
    }
  }
  return absl::OkStatus();
}

absl::Status validate_trigger(const System& system) {
  const Trigger trigger = system.trigger;
  if (trigger < Trigger::kFixed || trigger > Trigger::kUnload)
    return invalid("has no known trigger");
  const std::string what = trigger == Trigger::kManual ? "is manual" : "is a hook";
  const bool filters = std::ranges::any_of(system.queries, [](const Query& query) {
    return std::ranges::any_of(query,
                               [](const Term& term) { return term.filter != Filter::kNone; });
  });
  const bool listens = !system.receives.empty() || !system.removals.empty();

  if (trigger > Trigger::kFrame) {
    if (!system.stage.empty()) return invalid(what + ", so it takes no stage");
    if (listens || filters || !system.conditions.empty()) {
      return invalid(what +
                     ", so it takes no events, removals, Added or Changed filters, or conditions");
    }
  }
  if (!is_planned(trigger) && !(system.before.empty() && system.after.empty())) {
    return invalid(what + ", so it takes no `before` or `after`");
  }
  if (trigger > Trigger::kStart &&
      !(system.only_reads() && system.asks.empty() && system.replaces.empty())) {
    return invalid("may only read the world; of the hooks, only `start` changes it or asks");
  }
  if (std::ranges::count_if(system.conditions, &Condition::is_transition) >
      (system.event_only ? 0 : 1)) {
    return invalid("runs when a state begins or ends, so it is no handler and names one state");
  }
  if (system.event_only && !listens) return invalid("runs on events, but receives none");
  if (system.period && (trigger != Trigger::kFixed || system.period->denominator == 0)) {
    return invalid("has a period that makes no sense");
  }
  if (trigger != Trigger::kManual && trigger != Trigger::kMigrate &&
      (system.argument || system.answer)) {
    return invalid("has an argument or an answer, but is not manual");
  }
  return absl::OkStatus();
}

absl::Status validate_migration(const System& system, const Registry& registry) {
  if (!system.queries.empty() || !system.resources.empty())
    return invalid("is a migrate hook, so it cannot see the world");
  if (!system.answer || registry.type(*system.answer).role > Role::kMessage ||
      package_of(registry.type(*system.answer).name) != package_of(system.name)) {
    return invalid(
        "must migrate a component, resource or event of its own package, or its saved state");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status validate(const System& system, const Registry& registry) {
  if (!is_plain_name(std::string_view(system.name).substr(system.name.find('.') + 1))) {
    return invalid("needs a name of letters, digits, '-' and '_'");
  }
  if (absl::Status status = validate_trigger(system); !status.ok()) return status;
  if (system.trigger == Trigger::kMigrate) return validate_migration(system, registry);
  for (const Condition& condition : system.conditions) {
    if (condition.kind < Condition::Kind::kValue || condition.kind > Condition::Kind::kExit)
      return invalid("has a condition of no known kind");
    const auto place = find_field(registry.type(condition.resource), condition.field);
    if (!place.ok())
      return invalid("has a condition, but " + std::string(place.status().message()));
    if (const Kind kind = place->shape->kind; kind > Kind::kU64 && kind != Kind::kEnum) {
      return invalid("has a condition on " + condition.field +
                     ", which is no bool, integer or enum");
    }
  }
  for (const TypeId event : system.sends) {
    if (event < kBuiltInTypes)
      return invalid("sends " + registry.type(event).name + ", which only the kernel does");
  }
  for (const Term& resource : system.resources) {
    if (resource.access != Access::kRead && resource.access != Access::kWrite) {
      return invalid("neither reads nor writes its resource " + registry.type(resource.type).name);
    }
  }
  if (const Term* alias = find_alias(system.resources, system.resources)) {
    return invalid("takes the resource " + registry.type(alias->type).name +
                   " twice, and writes it");
  }
  return validate_queries(system.queries, registry);
}

void insert(TypeSet& set, TypeId type) {
  const auto place = std::ranges::lower_bound(set, type);
  if (place == set.end() || *place != type) set.insert(place, type);
}

std::optional<TypeId> intersect(const TypeSet& left, const TypeSet& right) {
  const auto found = std::ranges::find_if(
      left, [&](TypeId type) { return std::ranges::binary_search(right, type); });
  return found == left.end() ? std::nullopt : std::optional(*found);
}

bool Condition::accepts(std::int64_t value) const {
  return (std::ranges::count(values, value) > 0) != negated;
}

bool System::only_reads() const {
  return !commands && sends.empty() && Footprint(*this).writes.empty();
}

bool System::names(TypeId type) const {
  const auto is_in = [&](const Query& terms) {
    return std::ranges::count(terms, type, &Term::type) > 0;
  };
  return std::ranges::any_of(queries, is_in) || is_in(resources) || argument == type ||
         answer == type || std::ranges::count(conditions, type, &Condition::resource) > 0 ||
         std::ranges::count(receives, type) > 0 || std::ranges::count(sends, type) > 0 ||
         std::ranges::count(removals, type) > 0;
}

Footprint::Footprint(const System& system) {
  const auto add = [&](const Term& term) {
    if (term.has_column() || term.filter != Filter::kNone) insert(touches, term.type);
    if (term.access == Access::kWrite) insert(writes, term.type);
  };
  for (const Query& query : system.queries) std::ranges::for_each(query, add);
  std::ranges::for_each(system.resources, add);
  for (const TypeId type : system.receives) insert(receives, type);
  for (const TypeId type : system.sends) insert(sends, type);
  for (const Condition& condition : system.conditions) insert(touches, condition.resource);
  if (system.commands) insert(sends, kTransactionOutcome);
}

bool Footprint::conflicts_with(const Footprint& other) const {
  return intersect(writes, other.touches) || intersect(touches, other.writes) ||
         intersect(sends, other.receives) || intersect(receives, other.sends);
}

}  // namespace holm::ecs
