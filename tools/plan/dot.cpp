// A column for each wave, a box around each stage, and a row for the start, the tick and the frame.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "tools/plan/outline.hpp"

namespace holm::tools {
namespace {

std::string in_quotes(const std::string& text) {
  return absl::StrCat(
      "\"", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}), "\"");
}

// Names of systems and types hold nothing that HTML would need escaped.
std::string node(const Outline::System& system, std::uint32_t tick_rate) {
  Names lines;
  if (!system.entry.replaced_by().empty()) {
    lines.push_back("replaced by " + system.entry.replaced_by());
  } else if (system.entry.disabled()) {
    lines.emplace_back("disabled");
  } else {
    if (system.wave == 0) lines.push_back(system.trigger());
    if (system.entry.declaration().event_only()) lines.emplace_back("event-only");
    if (system.period.numerator() * tick_rate != system.period.denominator())
      lines.push_back(system.pace());
    for (const auto& [label, names] : system.access)
      lines.push_back(absl::StrCat(label, " ", absl::StrJoin(names, ", ")));
  }
  const std::string details =
      lines.empty()
          ? ""
          : absl::StrCat(R"(<br/><font point-size="9">)", absl::StrJoin(lines, "<br/>"), "</font>");
  return absl::StrCat(in_quotes(system.entry.name()), " [label=<<b>", system.entry.name(), "</b>",
                      details, ">",
                      system.runs() ? "" : R"(, style="rounded,dashed", fontcolor=gray40)", "];\n");
}

void add_sequence(std::string& out, const Outline& outline, const Outline::Sequence& sequence) {
  const auto& waves = sequence.waves;
  if (waves.empty()) return;
  absl::StrAppend(&out, "  subgraph cluster_", sequence.name, " {\n    label=", sequence.name,
                  ";\n");
  for (std::size_t i = 0; i < waves.size(); ++i) {
    if (i == 0 || waves[i - 1].stage() != waves[i].stage()) {
      absl::StrAppend(&out, "    subgraph cluster_", sequence.name, "_", i,
                      " {\n      label=", in_quotes(waves[i].stage()),
                      "; style=\"rounded,filled\"; color=gray92;\n");
    }
    for (const std::string& name : waves[i].systems()) {
      const auto system = std::ranges::find(
          outline.systems, name, [](const Outline::System& each) { return each.entry.name(); });
      absl::StrAppend(&out, "      ", node(*system, outline.tick_rate));
    }
    if (i + 1 == waves.size() || waves[i + 1].stage() != waves[i].stage()) out += "    }\n";
  }
  // Unseen edges hold each wave in its column.
  const auto names = [&](std::size_t i) {
    return absl::StrJoin(waves[i].systems(), " ", [](std::string* list, const std::string& name) {
      *list += in_quotes(name);
    });
  };
  for (std::size_t i = 1; i < waves.size(); ++i) {
    absl::StrAppend(&out, "    {", names(i - 1), "} -> {", names(i), "} [style=invis];\n");
  }
  out += "  }\n";
}

}  // namespace

std::string plan_dot(const Outline& outline) {
  std::string out = absl::StrCat("digraph plan {\n  label=", in_quotes(outline.name),
                                 R"(; labelloc=t; labeljust=l;
  rankdir=LR; fontname=Helvetica; color=gray70;
  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=11];
  edge [fontname=Helvetica, fontsize=9];
)");
  std::string rest;
  std::string edges;
  for (const Outline::System& system : outline.systems) {
    const std::string name = in_quotes(system.entry.name());
    if (system.wave == 0) absl::StrAppend(&rest, "    ", node(system, outline.tick_rate));
    for (const v1::Plan::Wait& wait : system.entry.waits()) {
      const std::string reason = absl::StrReplaceAll(wait.reason(), {{", ", ",\n"}});
      absl::StrAppend(&edges, "  ", in_quotes(wait.system()), " -> ", name,
                      " [label=", in_quotes(reason), "];\n");
    }
  }
  if (!rest.empty())
    absl::StrAppend(&out, "  subgraph cluster_rest {\n    label=\"in no wave\";\n", rest, "  }\n");
  // Graphviz stacks the rows from the bottom up.
  for (auto sequence = outline.sequences.rbegin(); sequence != outline.sequences.rend();
       ++sequence) {
    add_sequence(out, outline, *sequence);
  }
  return absl::StrCat(out, edges, "}\n");
}

}  // namespace holm::tools
