#include "tools/content/game_check.hpp"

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
void add_report(const Mistake& mistake, bool is_warning, content::Problems& problems) {
  static const RE2 kPlaced(R"((?s)([^:\s][^:\n]*):(\d+): (?:warning: )?(.*))");
  std::vector<std::string> entries;
  for (const auto line : absl::StrSplit(mistake.lines, '\n', absl::SkipEmpty())) {
    const bool goes_on = line[0] == ' ' && !entries.empty();
    (goes_on ? entries.back() += '\n' : entries.emplace_back()) += std::string(line);
  }
  for (const std::string& entry : entries) {
    Place place;
    std::string message;
    content::Problem problem = RE2::FullMatch(entry, kPlaced, &place.file, &place.line, &message)
                                   ? content::Problem::of(place, "game", message)
                                   : content::Problem::of({}, "game", entry);
    problem.is_warning = is_warning;
    if (!mistake.output.empty()) problem.cause += ":\n" + mistake.output;
    problems.add(std::move(problem));
  }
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
    for (const std::string& warning : game.warnings) add_report({warning}, true, check.problems);
    plan_of(game, holm);
  } catch (const Mistaken& error) {
    for (const Mistake& mistake : error.mistakes) add_report(mistake, false, check.problems);
  } catch (const Error& error) {
    add_report({error.what()}, false, check.problems);
  }
  return check;
}

}  // namespace holm::tools
