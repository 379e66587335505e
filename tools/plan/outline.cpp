#include "tools/plan/outline.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace holm::tools {
namespace {

Outline::Channel channel_of(const v1::System& system) {
  using enum Outline::Channel;
  switch (system.trigger()) {
    case v1::TRIGGER_START:
      return kStart;
    case v1::TRIGGER_FIXED:
      return system.event_only() ? kEvent : kFixed;
    case v1::TRIGGER_FRAME:
      return kFrame;
    case v1::TRIGGER_MANUAL:
      return kManual;
    default:
      return kHook;
  }
}

v1::Period period_of(const v1::System& system, std::uint32_t tick_rate) {
  v1::Period period;
  if (system.trigger() != v1::TRIGGER_FIXED) return period;
  const bool has_own = system.period().numerator() > 0;
  const std::uint64_t numerator = has_own ? system.period().numerator() : 1;
  const std::uint64_t denominator = has_own ? system.period().denominator() : tick_rate;
  period.set_numerator(numerator / std::gcd(numerator, denominator));
  period.set_denominator(denominator / std::gcd(numerator, denominator));
  return period;
}

double seconds(const v1::Period& period) {
  return period.numerator() == 0
             ? 0
             : static_cast<double>(period.numerator()) / static_cast<double>(period.denominator());
}

std::vector<std::pair<std::string, Names>> access_of(const v1::Plan::Entry& entry) {
  const v1::System& system = entry.declaration();
  std::map<v1::Access, std::set<std::string>> types;
  for (const v1::Query& query : system.queries()) {
    for (const v1::Term& term : query.terms()) {
      const bool reads = term.access() == v1::ACCESS_WITH && term.filter() != v1::FILTER_NONE;
      types[reads ? v1::ACCESS_READ : term.access()].insert(term.type());
    }
  }
  for (const v1::ResourceAccess& resource : system.resources())
    types[resource.access()].insert(resource.type());
  for (const v1::Condition& condition : system.conditions())
    types[v1::ACCESS_READ].insert(condition.resource());
  for (const std::string& type : types[v1::ACCESS_WRITE]) types[v1::ACCESS_READ].erase(type);

  Names asks;
  asks.reserve(system.asks_size());
  const std::string package = entry.name().substr(0, entry.name().find('.'));
  for (const std::string& name : system.asks()) {
    asks.push_back(name.find('.') == std::string::npos ? absl::StrCat(package, ".", name) : name);
  }
  std::vector<std::pair<std::string, Names>> access;
  const auto add = [&](const char* label, const auto& names) {
    if (!names.empty()) access.emplace_back(label, Names(names.begin(), names.end()));
  };
  add("writes", types[v1::ACCESS_WRITE]);
  add("reads", types[v1::ACCESS_READ]);
  add("with", types[v1::ACCESS_WITH]);
  add("without", types[v1::ACCESS_WITHOUT]);
  add("receives", system.receives());
  add("removals", system.removals());
  add("sends", system.sends());
  add("asks", asks);
  return access;
}

// The kernel has checked that the resource has the field.
std::string describe(const v1::Condition& condition, const std::vector<v1::Type>& types) {
  const v1::Shape* shape =
      &std::ranges::find(types, condition.resource(), &v1::Type::name)->shape();
  for (const std::string& step : Names(absl::StrSplit(condition.field(), '.'))) {
    const auto& fields = shape->fields();
    const auto field = std::find_if(fields.begin(), fields.end(),
                                    [&](const v1::Field& each) { return each.name() == step; });
    shape = field != fields.end() ? &field->shape() : &shape->element();
  }
  std::map<std::int64_t, std::string> words;
  if (shape->kind() == v1::KIND_BOOL) words = {{0, "false"}, {1, "true"}};
  for (const v1::Enumerator& each : shape->enumerators()) words.emplace(each.value(), each.name());
  const auto add_word = [&](std::string* out, std::int64_t value) {
    *out += words.contains(value) ? words[value] : std::to_string(value);
  };
  const std::map<int, const char*> transitions{{v1::Condition::KIND_ENTER, " becomes "},
                                               {v1::Condition::KIND_EXIT, " ceases to be "}};
  const char* const verb =
      transitions.contains(condition.kind()) ? transitions.at(condition.kind()) : " is ";
  return absl::StrCat(condition.resource(), ".", condition.field(), verb,
                      condition.negated() ? "not " : "",
                      absl::StrJoin(condition.values(), " or ", add_word));
}

void locate(Outline::System& system, const Outline::Sequence& sequence) {
  for (std::size_t i = 0; i < sequence.waves.size(); ++i) {
    Names others(sequence.waves[i].systems().begin(), sequence.waves[i].systems().end());
    if (std::erase(others, system.entry.name()) == 0) continue;
    system.stage = sequence.waves[i].stage();
    system.wave = i + 1;
    system.beside = std::move(others);
  }
}

}  // namespace

std::string Outline::System::trigger() const {
  const std::string& name = v1::Trigger_Name(entry.declaration().trigger());
  return absl::AsciiStrToLower(name.substr(name.find('_') + 1));
}

// A rate and an interval are the same to the kernel, so a period that could be either is both.
std::string Outline::System::pace() const {
  if (period.numerator() == 0) return "";
  std::string interval = absl::StrCat("every ", seconds(period), " s");
  if (period.numerator() != 1 || period.denominator() == 1) return interval;
  const std::string rate = absl::StrCat(period.denominator(), " Hz");
  return 100 % period.denominator() == 0 ? absl::StrCat(interval, " (", rate, ")") : rate;
}

Outline::Outline(const ReadyGame& game, const v1::Plan& plan)
    : name(game.file.name),
      tick_rate(game.file.tick_rate),
      backend(plan.backend()),
      stages(game.composition.stages),
      sequences{{"start", {plan.start().begin(), plan.start().end()}},
                {"tick", {plan.tick().begin(), plan.tick().end()}},
                {"frame", {plan.frame().begin(), plan.frame().end()}}},
      warnings(plan.warnings().begin(), plan.warnings().end()) {
  for (const auto& package : game.composition.packages) {
    const Manifest& manifest = package.manifest;
    packages.push_back({.name = manifest.name,
                        .version = manifest.version.value_or(Version()).text,
                        .source = package.location(game.file.folder),
                        .description = manifest.description});
    for (const Requirement& dependency : manifest.deps) {
      if (!game.composition.absent.contains(dependency.name))
        packages.back().needs.push_back(dependency.name);
    }
  }
  systems.reserve(plan.systems_size());
  for (const v1::Plan::Entry& entry : plan.systems()) {
    systems.push_back({.entry = entry,
                       .channel = channel_of(entry.declaration()),
                       .period = period_of(entry.declaration(), tick_rate),
                       .access = access_of(entry)});
    for (const Sequence& sequence : sequences) locate(systems.back(), sequence);
    for (const v1::Condition& condition : entry.declaration().conditions()) {
      systems.back().conditions.push_back(describe(condition, game.types));
    }
  }
  std::ranges::stable_sort(systems, {}, [](const System& system) {
    return std::tuple(system.channel, seconds(system.period), system.wave);
  });
  std::ranges::move(folders_left_out(game.file, game.composition), std::back_inserter(warnings));
  warnings.insert(warnings.end(), game.warnings.begin(), game.warnings.end());
}

}  // namespace holm::tools
