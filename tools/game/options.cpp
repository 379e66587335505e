#include "tools/game/options.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "holm/v1/types.pb.h"
#include "tools/game/values/value_reader.hpp"

namespace holm::tools {
namespace {

void collect_leaves(const Setting& table, const std::string& prefix,
                    std::map<std::string, LocatedText>& leaves) {
  for (const Setting& member : table.members()) {
    const std::string key = prefix + member.key();
    if (member.is_table()) {
      collect_leaves(member, key + '.', leaves);
    } else {
      leaves[key] = {absl::StrReplaceAll(member.json().text, {{",\n", ", "}, {"\n", ""}}),
                     member.place()};
    }
  }
}

}  // namespace

OptionTable::OptionTable(const Setting& table, std::string heading)
    : package{table.key(), table.place()}, heading(std::move(heading)), json(table.json()) {
  if (table.is_table()) collect_leaves(table, "", leaves);
}

OptionTable OptionTable::shorthand(const Setting& value, const std::string& option) {
  OptionTable table(value, value.key());
  table.leaves[option] = {table.json.text, value.place()};
  table.json.text = absl::StrCat("{\"", option, "\": ", table.json.text, "}");
  return table;
}

std::vector<OptionTable> read_options(const Setting& file) {
  std::vector<OptionTable> tables;
  const Setting* options = file.find("options");
  if (options == nullptr) return tables;
  for (const Setting& table : options->members()) {
    if (table.is_table()) {
      tables.emplace_back(table, "options." + table.key());
    } else {
      table.refuse("it under [options.PACKAGE], with the name of the package that it is for");
    }
  }
  return tables;
}

v1::Values compile_options(const v1::Type& type, std::span<const OptionTable* const> tables,
                           ErrorList& errors) {
  v1::Values values = type.default_value();
  values.mutable_data()->resize(type.shape().size());
  for (const OptionTable* table : tables) {
    const std::optional<JsonFile> json = JsonFile::parse(table->json, errors);
    if (!json) continue;
    const auto no_entity = [&](const Json::Value& id) {
      errors.add(json->place(id),
                 "an option cannot name an entity, since none exists yet; leave it out");
      return layout::kNullEntity;
    };
    ValueReader(*json, no_entity, *values.mutable_heap(), errors)
        .read(table->heading, type.shape(), json->root(), *values.mutable_data());
  }
  return values;
}

}  // namespace holm::tools
