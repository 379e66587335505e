#include "tools/game/system_changes.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace holm::tools {
namespace {

bool is_full_name(const std::string& name) { return name.find('.') != std::string::npos; }

std::optional<std::vector<std::string>> read_names(const Setting* list, const std::string& system) {
  if (list == nullptr) return std::nullopt;
  std::vector<std::string> names;
  const std::string package = system.substr(0, system.find('.'));
  for (const LocatedText& word : list->words()) {
    names.push_back(is_full_name(word.text) ? word.text : absl::StrCat(package, ".", word.text));
  }
  return names;
}

SystemChange read_change(const Setting& table, const std::string& system) {
  table.allow_only({"enabled", "stage", "before", "after"});
  SystemChange change{.system = {system, table.place()},
                      .before = read_names(table.find("before"), system),
                      .after = read_names(table.find("after"), system)};
  if (const Setting* value = table.find("enabled")) change.enabled = value->flag().value_or(true);
  if (const Setting* value = table.find("stage")) {
    const std::optional<LocatedText> stage = value->word();
    if (stage && stage->text.empty()) value->refuse("the name of a stage, or leave it out");
    if (stage) change.stage = stage->text;
  }
  return change;
}

}  // namespace

std::vector<SystemChange> read_system_changes(const Setting& file, ErrorList& errors) {
  std::vector<SystemChange> changes;
  const Setting* systems = file.find("systems");
  if (systems == nullptr) return changes;
  const auto add = [&](const Setting& table, const std::string& system) {
    const auto duplicate = std::ranges::find(
        changes, system, [](const SystemChange& other) { return other.system.text; });
    if (duplicate == changes.end()) return changes.push_back(read_change(table, system));
    errors.add(table.place(),
               absl::StrCat(quote(system), " is on line ", duplicate->system.place.line,
                            " too; keep one of the two"));
  };
  for (const Setting& entry : systems->members()) {
    if (is_full_name(entry.key())) {
      add(entry, entry.key());
    } else if (entry.is_table() && std::ranges::all_of(entry.members(), &Setting::is_table)) {
      // Without the quotes, TOML makes [systems.a.b] a table in a table.
      for (const Setting& table : entry.members())
        add(table, absl::StrCat(entry.key(), ".", table.key()));
    } else {
      errors.add(entry.place(),
                 quote(entry.key()) +
                     R"( is not the full name of a system; write [systems."PACKAGE.SYSTEM"])");
    }
  }
  return changes;
}

}  // namespace holm::tools
