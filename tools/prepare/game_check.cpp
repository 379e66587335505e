#include "tools/prepare/game_check.hpp"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "tools/content/content_layout.hpp"
#include "tools/content/game_content.hpp"
#include "tools/os/error.hpp"
#include "tools/prepare/exported_game.hpp"
#include "tools/prepare/map_check.hpp"
#include "tools/prepare/models/model_check.hpp"

namespace holm::tools {
namespace {

// A report has an error on each line, but for indented ones, which go on.
void add_report(const Diagnostic& reported, bool is_warning, Diagnostics& diagnostics) {
  static const RE2 kPlaced(R"((?s)([^:\s][^:\n]*):(\d+): (?:warning: )?(.*))");
  std::vector<std::string> entries;
  for (const auto line : absl::StrSplit(reported.text(), '\n', absl::SkipEmpty())) {
    const bool goes_on = line[0] == ' ' && !entries.empty();
    (goes_on ? entries.back() += '\n' : entries.emplace_back()) += std::string(line);
  }
  for (const std::string& entry : entries) {
    Place place;
    std::string message;
    Diagnostic diagnostic = RE2::FullMatch(entry, kPlaced, &place.file, &place.line, &message)
                                ? Diagnostic::of(place, "game", message)
                                : Diagnostic::of({}, "game", entry);
    diagnostic.is_warning = is_warning;
    if (!reported.output.empty()) diagnostic.cause += ":\n" + reported.output;
    diagnostics.add(std::move(diagnostic));
  }
}

// Runs `step`, and says whether it went well.
template <typename Step>
bool attempt(Diagnostics& diagnostics, Step step) {
  try {
    step();
    return true;
  } catch (const DiagnosticError& error) {
    for (const Diagnostic& reported : error.diagnostics) add_report(reported, false, diagnostics);
  } catch (const Error& error) {
    add_report({.cause = error.what()}, false, diagnostics);
  }
  return false;
}

bool is_about_a_foreign_package(const std::string& warning, const ReadyGame& game) {
  const std::string file =
      warning.substr(0, std::min(warning.find(".json:"), warning.find(":1: ")));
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
  if (!attempt(check.diagnostics,
               [&] { resolved = inspect_game(folder, holm, progress, locking); }))
    return check;

  // Plugins are built from the schemas. Their types then tell what the names in scenes mean.
  Diagnostics of_game;
  Diagnostics of_content;
  v1::GameSpec spec;
  if (content::read_schemas(content_layout(resolved.file, resolved.composition), of_content)
          .is_whole) {
    attempt(of_game, [&] {
      ReadyGame game = prepare_game(folder, holm, progress, {locking, /*checks_content=*/false});
      for (const std::string& warning : game.warnings)
        add_report({.cause = warning}, true, of_game);
      spec = game.spec;
      plan_of(game, holm);
    });
  }
  const content::Content found = read_content(resolved.file, resolved.composition);
  // Only the first to read learns of a rename that was cut short.
  for (const Diagnostic& diagnostic : found.diagnostics.all()) of_content.add(diagnostic);
  of_content.sort();
  for (Diagnostic diagnostic : of_content.all()) {
    // A game starts without an asset that a scene names, but it is an error all the same.
    diagnostic.is_warning &= diagnostic.kind != "asset";
    check.diagnostics.add(std::move(diagnostic));
  }
  const Diagnostics of_models = check_models(resolved, spec, found);
  for (const Diagnostic& diagnostic : of_models.all()) {
    // That of a prefab has been listed with the scenes' errors.
    const auto has_place = [&](const Diagnostic& other) { return other.place == diagnostic.place; };
    if (!diagnostic.is_warning || std::ranges::none_of(of_game.all(), has_place))
      check.diagnostics.add(diagnostic);
  }
  const Diagnostics of_maps = check_maps(resolved, found);
  for (const Diagnostic& diagnostic : of_maps.all()) check.diagnostics.add(diagnostic);
  for (const auto& [name, records] : found.records) check.records[name] = records.all.size();
  for (const Diagnostic& diagnostic : of_game.all()) check.diagnostics.add(diagnostic);
  return check;
}

void require_no_diagnostics(const ReadyGame& game) {
  std::set<std::string> messages(game.warnings.begin(), game.warnings.end());
  const content::Content found = read_content(game.file, game.composition);
  for (Diagnostic diagnostic : found.diagnostics.all()) {
    diagnostic.is_warning = false;
    messages.insert(diagnostic.text());
    // A file in data/ that is near no collection's name is for a plugin to read.
    if (diagnostic.suggestion.starts_with("define it in schemas/"))
      messages.erase(diagnostic.text());
  }
  for (const Diagnostics& of_assets :
       {check_models(game, game.spec, found), check_maps(game, found)}) {
    for (const Diagnostic& diagnostic : of_assets.all()) {
      if (!diagnostic.is_warning) messages.insert(diagnostic.text());
    }
  }
  std::erase_if(messages,
                [&](const auto& message) { return is_about_a_foreign_package(message, game); });
  if (messages.empty()) return;
  ErrorList errors;
  for (const std::string& message : messages) errors.add_report(message);
  errors.add_report("nothing is exported, since players would get these; put them right first");
  errors.raise();
}

}  // namespace holm::tools
