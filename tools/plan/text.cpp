#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "tools/plan/outline.hpp"

namespace holm::tools {
namespace {

constexpr std::size_t kWidth = 100;

// `lead`, and then `text`, whose further lines line up with its first.
void add_line(std::string& out, const std::string& lead, const std::string& text) {
  const Names words = absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty());
  std::string line = lead;
  for (const std::string& word : words) {
    if (line.size() > lead.size() && line.size() + 1 + word.size() > kWidth) {
      absl::StrAppend(&out, line, "\n");
      line.assign(lead.size(), ' ');
    }
    absl::StrAppend(&line, line.size() > lead.size() ? " " : "", word);
  }
  absl::StrAppend(&out, absl::StripTrailingAsciiWhitespace(line), "\n");
}

template <typename Items, typename Cell>
int widest(const Items& items, Cell cell) {
  std::size_t width = 0;
  for (const auto& item : items) width = std::max(width, std::invoke(cell, item).size());
  return static_cast<int>(width);
}

void add_packages(std::string& out, const std::vector<Outline::Package>& packages) {
  using Package = Outline::Package;
  out += "\nPackages\n";
  for (const Package& package : packages) {
    add_line(out,
             absl::StrFormat("  %-*s  %-*s  %-*s  ", widest(packages, &Package::name), package.name,
                             widest(packages, &Package::version), package.version,
                             widest(packages, &Package::source), package.source),
             package.needs.empty() ? "" : "needs " + absl::StrJoin(package.needs, ", "));
  }
}

void add_waves(std::string& out, const Outline::Sequence& sequence) {
  // Start hooks run one by one, as their own section shows.
  if (sequence.waves.empty() || sequence.name == "start") return;
  absl::StrAppend(&out, "\nWaves of a ", sequence.name,
                  " (the systems of one wave run side by side)\n");
  const int width = widest(sequence.waves, [](const v1::Plan::Wave& wave) { return wave.stage(); });
  for (std::size_t i = 0; i < sequence.waves.size(); ++i) {
    const v1::Plan::Wave& wave = sequence.waves[i];
    const bool goes_on = i > 0 && sequence.waves[i - 1].stage() == wave.stage();
    add_line(out, absl::StrFormat("  %2d  %-*s  ", i + 1, width, goes_on ? "" : wave.stage()),
             absl::StrJoin(wave.systems(), ", "));
  }
}

std::string heading_of(const Outline::System& system, std::uint32_t tick_rate) {
  using enum Outline::Channel;
  const bool each_tick = system.period.numerator() == 1 && system.period.denominator() == tick_rate;
  switch (system.channel) {
    case kStart:
      return "Start, once for each world";
    case kFixed:
      return each_tick ? absl::StrCat("Fixed, ", tick_rate, " Hz: every tick")
                       : "Fixed, " + system.pace();
    case kEvent:
      return each_tick ? "Event-only" : "Event-only, at most " + system.pace();
    case kFrame:
      return "Frame";
    case kManual:
      return "Manual";
    default:
      return "Other hooks";
  }
}

void add_system(std::string& out, const Outline::System& system) {
  const v1::System& declared = system.entry.declaration();
  const std::string indent(system.stage.empty() ? 2 : 4, ' ');
  absl::StrAppend(&out, indent, system.entry.name());
  if (!system.stage.empty()) absl::StrAppend(&out, "  (wave ", system.wave, ")");
  if (system.channel == Outline::Channel::kHook)
    absl::StrAppend(&out, "  (", system.trigger(), ")");
  out += '\n';
  const auto add = [&](const std::string& label, const std::string& text) {
    if (!text.empty()) add_line(out, absl::StrFormat("%s  %-9s  ", indent, label), text);
  };
  add("replaces", declared.replaces());
  if (system.channel == Outline::Channel::kFrame && declared.event_only())
    add("when", "it has events");
  for (const std::string& condition : system.conditions) add("when", condition);
  add("takes", declared.argument());
  add("answers", declared.answer());
  for (const auto& [label, names] : system.access) add(label, absl::StrJoin(names, ", "));
  if (declared.commands()) add("commands", "may spawn, despawn, add, remove and transact");
  add("beside", absl::StrJoin(system.beside, ", "));
  for (const v1::Plan::Wait& wait : system.entry.waits())
    add("waits for", absl::StrCat(wait.system(), ": ", wait.reason()));
}

}  // namespace

std::string plan_text(const Outline& outline) {
  std::string out =
      absl::StrCat(outline.name, ": ", outline.tick_rate, " ticks a second, ",
                   outline.backend.empty() ? "no backend" : "frames from " + outline.backend, "\n");
  add_packages(out, outline.packages);
  for (const Outline::Sequence& sequence : outline.sequences) add_waves(out, sequence);

  std::string heading;
  std::string stage;
  std::string idle;
  for (const Outline::System& system : outline.systems) {
    if (!system.runs()) {
      const std::string& other = system.entry.replaced_by();
      absl::StrAppend(&idle, "  ", system.entry.name(),
                      other.empty() ? " is disabled" : " is replaced by ", other, "\n");
      continue;
    }
    if (std::string next = heading_of(system, outline.tick_rate); next != heading) {
      heading = std::move(next);
      stage.clear();
      absl::StrAppend(&out, "\n", heading, "\n");
    }
    if (system.stage != stage) absl::StrAppend(&out, "  stage ", system.stage, "\n");
    stage = system.stage;
    add_system(out, system);
  }
  if (!idle.empty()) absl::StrAppend(&out, "\nNot running\n", idle);
  if (!outline.warnings.empty()) out += "\nWarnings\n";
  // Each stays on one line, for grep.
  for (const std::string& warning : outline.warnings)
    absl::StrAppend(&out, "  warning: ", warning, "\n");
  return out;
}

}  // namespace holm::tools
