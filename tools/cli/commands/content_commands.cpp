// `holm check` and `holm rename`.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "libs/content/rename/rename.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/install_text.hpp"
#include "tools/content/content_layout.hpp"
#include "tools/game/text/text_library.hpp"
#include "tools/prepare/game_check.hpp"

namespace holm::tools {
namespace {

using absl::StrCat;

std::string counted(std::size_t count, const char* noun) {
  return StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string json_members(const Place& place) {
  if (place.file.empty()) return R"("file": null, "line": null)";
  return StrCat("\"file\": ", json_string(place.file), ", \"line\": ", place.line);
}

std::string check_json(const GameCheck& check) {
  std::vector<std::string> collections;
  collections.reserve(check.records.size());
  for (const auto& [name, count] : check.records) {
    collections.push_back(StrCat(json_string(name), ": ", count));
  }
  std::vector<std::string> diagnostics;
  for (const Diagnostic& diagnostic : check.diagnostics.all()) {
    diagnostics.push_back(StrCat("\n  {", json_members(diagnostic.place), ", \"severity\": \"",
                                 diagnostic.is_warning ? "warning" : "error", "\", \"kind\": \"",
                                 diagnostic.kind, "\", \"cause\": ", json_string(diagnostic.cause),
                                 ", \"suggestion\": ", json_string(diagnostic.suggestion), "}"));
  }
  return StrCat("{\"records\": {", absl::StrJoin(collections, ", "), "}, \"problems\": [",
                absl::StrJoin(diagnostics, ","), "]}\n");
}

std::string check_text(const GameCheck& check) {
  std::string text;
  for (const Diagnostic& diagnostic : check.diagnostics.all()) {
    absl::StrAppend(&text, diagnostic.text(), "\n");
  }
  const std::size_t errors = check.diagnostics.error_count();
  const std::size_t warnings = check.diagnostics.all().size() - errors;
  text += errors == 0 ? "No faults" : counted(errors, "fault");
  if (warnings > 0) absl::StrAppend(&text, ", ", counted(warnings, "warning"));
  std::size_t records = 0;
  for (const auto& [name, count] : check.records) records += count;
  if (check.records.empty()) return text + '\n';
  return StrCat(text, "; ", counted(records, "record"), " in ",
                counted(check.records.size(), "collection"), "\n");
}

ExitStatus check(const CommandLine& line, bool locked) {
  const GameCheck found =
      check_game(line.game(), Installation::of_this_program(), say, locking(locked));
  print(line.json() ? check_json(found) : check_text(found));
  return found.diagnostics.error_count() == 0 ? kFine : kWrongInput;
}

std::string rename_json(const content::Renamed& renamed, bool is_dry_run) {
  std::vector<std::string> places;
  places.reserve(renamed.places.size());
  for (const Place& place : renamed.places) places.push_back("{" + json_members(place) + "}");
  return StrCat("{\"written\": ", is_dry_run ? "false" : "true", ", \"places\": [",
                absl::StrJoin(places, ", "), "]}\n");
}

std::string rename_text(const content::Renamed& renamed, const content::Renaming& renaming) {
  std::string text;
  for (const Place& place : renamed.places) absl::StrAppend(&text, place.text(), "\n");
  const std::size_t files = renamed.files.size() - 1;  // The history has no place.
  return StrCat(text, renaming.is_dry_run ? "Would rename " : "Renamed ", quote(renaming.from),
                " to ", quote(renaming.to), " at ", counted(renamed.places.size(), "place"), " in ",
                counted(files, "file"), "\n");
}

void rename(const CommandLine& line, const content::Renaming& renaming) try {
  const InstalledGame game =
      resolve_game(line.game(), Installation::of_this_program(), say, Locking::kKeepUp);
  const content::Renamed renamed =
      content::rename(content_layout(game.file, game.composition), renaming);
  print(line.json() ? rename_json(renamed, renaming.is_dry_run) : rename_text(renamed, renaming));
} catch (const content::RewriteError& refusal) {
  throw Error(refusal.what());
}

}  // namespace

void declare_content_commands(CommandLine& line) {
  auto& locked = line.keep<bool>();
  Command& checking = line.add("check", "List every fault in the game's files and content",
                               [&] { return check(line, locked); });
  declare_locked(checking.reports(), locked);

  auto& given = line.keep<content::Renaming>();
  Command& renaming =
      line.add("rename", "Change a record's id, and every use of it", [&] { rename(line, given); });
  renaming.reports().word("COLLECTION", given.collection, "Such as items").required();
  renaming.word("OLD", given.from, "The record's id").required();
  renaming.word("NEW", given.to, "Its new id").required();
  renaming.flag("--dry-run", given.is_dry_run, "Only show what would change");
}

}  // namespace holm::tools
