#include "tools/content/game_check.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <utility>

#include "plugins/content/library/content.hpp"
#include "tools/content/content_layout.hpp"
#include "tools/os/error.hpp"
#include "tools/packages/ready_game.hpp"

namespace holm::tools {
namespace {

// A report has a mistake on each line, but for indented ones, which go on.
void add_report(const std::string& report, bool is_warning, content::Problems& problems) {
  static const RE2 kPlaced(R"((?s)([^:\s][^:\n]*):(\d+): (?:warning: )?(.*))");
  std::vector<std::string> entries;
  for (const auto line : absl::StrSplit(report, '\n', absl::SkipEmpty())) {
    const bool goes_on = line[0] == ' ' && !entries.empty();
    (goes_on ? entries.back() += '\n' : entries.emplace_back()) += std::string(line);
  }
  // What a failed build has printed is part of one fault, however many lines it has.
  std::vector<std::string> unplaced;
  const auto add = [&](content::Problem problem) {
    problem.is_warning = is_warning;
    problems.add(std::move(problem));
  };
  const auto add_unplaced = [&] {
    for (const auto& entry : std::exchange(unplaced, {}))
      add(content::Problem::of({}, "game", entry));
  };
  for (const std::string& entry : entries) {
    Place place;
    std::string message;
    if (!RE2::FullMatch(entry, kPlaced, &place.file, &place.line, &message)) {
      unplaced.push_back(entry);
      continue;
    }
    content::Problem problem = content::Problem::of(place, "game", message);
    if (problem.suggestion == "see above" && !unplaced.empty()) {
      problem.cause += ":\n" + absl::StrJoin(std::exchange(unplaced, {}), "\n");
      problem.suggestion.clear();
    }
    add_unplaced();
    add(std::move(problem));
  }
  add_unplaced();
}

}  // namespace

GameCheck check_game(const fs::path& folder, const Installation& holm, const Progress& progress,
                     Locking locking) {
  GameCheck check;
  try {
    const InstalledGame resolved = resolve_game(folder, holm, progress, locking);
    const content::Content found = content::load(
        content_layout(resolved.file, resolved.composition), content::Reading::kCheckOnly);
    for (content::Problem problem : found.problems.all()) {
      // A game starts without an asset that a scene names, but it is a fault all the same.
      problem.is_warning &= problem.kind != "asset";
      check.problems.add(std::move(problem));
    }
    for (const auto& [name, records] : found.records) check.records[name] = records.all.size();
    // Plugins are built from the schemas.
    if (!found.schemas.is_whole) return check;

    ReadyGame game = prepare_game(folder, holm, progress, {locking, /*checks_content=*/false});
    for (const std::string& warning : game.warnings) add_report(warning, true, check.problems);
    plan_of(game, holm);
  } catch (const Error& error) {
    add_report(error.what(), false, check.problems);
  }
  return check;
}

}  // namespace holm::tools
