#include "tools/content/game_check.hpp"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "tools/content/content_layout.hpp"
#include "tools/content/game_content.hpp"
#include "tools/os/error.hpp"
#include "tools/packages/exported_game.hpp"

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

// Runs `step`, and says whether it went well.
template <typename Step>
bool attempt(content::Problems& problems, Step step) {
  try {
    step();
    return true;
  } catch (const Mistaken& error) {
    for (const Mistake& mistake : error.mistakes) add_report(mistake, false, problems);
  } catch (const Error& error) {
    add_report({error.what()}, false, problems);
  }
  return false;
}

bool is_about_a_foreign_package(const std::string& warning, const ReadyGame& game) {
  const std::string file = warning.substr(0, warning.find(".json:"));
  return std::ranges::any_of(game.composition.packages, [&](const Package& package) {
    const fs::path folder = shorten(package.manifest.folder, game.file.folder) / "";
    return package.origin.kind != Origin::Kind::kPath && file.find(folder) != std::string::npos;
  });
}

}  // namespace

GameCheck check_game(const fs::path& folder, const Installation& holm, const Progress& progress,
                     Locking locking) {
  GameCheck check;
  InstalledGame resolved;
  if (!attempt(check.problems, [&] { resolved = look_at_game(folder, holm, progress, locking); }))
    return check;

  // Plugins are built from the schemas. Their types then tell what the names in scenes mean.
  content::Problems of_game;
  content::Problems of_content;
  if (content::read_schemas(content_layout(resolved.file, resolved.composition), of_content)
          .is_whole) {
    attempt(of_game, [&] {
      ReadyGame game = prepare_game(folder, holm, progress, {locking, /*checks_content=*/false});
      for (const std::string& warning : game.warnings) add_report({warning}, true, of_game);
      plan_of(game, holm);
    });
  }
  const content::Content found = read_content(resolved.file, resolved.composition);
  // Only the first to read hears of a rename that was cut short.
  for (const content::Problem& problem : found.problems.all()) of_content.add(problem);
  of_content.sort();
  for (content::Problem problem : of_content.all()) {
    // A game starts without an asset that a scene names, but it is a fault all the same.
    problem.is_warning &= problem.kind != "asset";
    check.problems.add(std::move(problem));
  }
  for (const auto& [name, records] : found.records) check.records[name] = records.all.size();
  for (const content::Problem& problem : of_game.all()) check.problems.add(problem);
  return check;
}

void require_flawless(const ReadyGame& game) {
  std::set<std::string> flaws(game.warnings.begin(), game.warnings.end());
  const content::Content found = read_content(game.file, game.composition);
  for (content::Problem problem : found.problems.all()) {
    problem.is_warning = false;
    flaws.insert(problem.text());
    // A file in data/ that is near no collection's name is for a plugin to read.
    if (problem.suggestion.starts_with("define it in schemas/")) flaws.erase(problem.text());
  }
  std::erase_if(flaws, [&](const auto& flaw) { return is_about_a_foreign_package(flaw, game); });
  if (flaws.empty()) return;
  Mistakes mistakes;
  for (const std::string& flaw : flaws) mistakes.add_report(flaw);
  mistakes.add_report("nothing is exported, since players would get these; put them right first");
  mistakes.raise();
}

}  // namespace holm::tools
