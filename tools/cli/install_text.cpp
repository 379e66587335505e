#include "tools/cli/install_text.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/game/text/text_library.hpp"

namespace holm::tools {
namespace {

std::string entry_json(const std::optional<LockedPackage>& entry) {
  if (!entry) return "null";
  const auto or_null = [](const std::string& text) {
    return text.empty() ? "null" : json_string(text);
  };
  return absl::StrCat("{\"version\": ", json_string(entry->version), ", \"source\": \"",
                      entry->origin.word(), "\", \"commit\": ", or_null(entry->origin.commit),
                      ", \"hash\": ", or_null(entry->hash), "}");
}

}  // namespace

std::string install_summary(const InstalledGame& game) {
  std::size_t built = 0;
  std::size_t current = 0;
  for (const Build& build : game.builds) {
    if (build.has_code() || !build.library.folder.empty()) ++(build.is_new ? built : current);
  }
  return absl::StrCat(game.file.name, ": ", built, " built, ", current, " up to date\n");
}

std::string install_json(const InstalledGame& game) {
  std::vector<std::string> entries;
  entries.reserve(game.builds.size());
  for (const Build& build : game.builds) {
    entries.push_back(absl::StrCat(
        "    ", json_string(build.package), ": {\"version\": ", json_string(build.version),
        ", \"folder\": ", build.has_code() ? json_string(build.stored.folder.string()) : "null",
        ", \"built\": ", build.is_new ? "true" : "false", "}"));
  }
  return absl::StrCat("{\n  \"name\": ", json_string(game.file.name), ",\n  \"packages\": {\n",
                      absl::StrJoin(entries, ",\n"), "\n  }\n}\n");
}

std::string changes_json(const std::vector<LockChange>& changes) {
  std::vector<std::string> entries;
  entries.reserve(changes.size());
  for (const LockChange& change : changes) {
    entries.push_back(absl::StrCat(json_string(change.package),
                                   ": {\"from\": ", entry_json(change.before),
                                   ", \"to\": ", entry_json(change.after), "}"));
  }
  return "{\"changes\": {" + absl::StrJoin(entries, ", ") + "}}\n";
}

}  // namespace holm::tools
