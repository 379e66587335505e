#include "tools/resolve/presets.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace holm::tools {
namespace {

struct Preset {
  std::size_t setter;  ///< A position in Composition::packages.
  const LocatedText* value;
};

// Those of one key that no dependent has overruled.
using ActivePresets = std::vector<Preset>;

bool accepts(const OptionTable& table, const Package& setter, const Composition& composition,
             ErrorList& errors) {
  const auto& [name, place] = table.package;
  std::vector<std::string> known;
  known.reserve(setter.manifest.deps.size() + setter.needs.size());
  for (const Requirement& dependency : setter.manifest.deps) known.push_back(dependency.name);
  bool is_present = false;
  for (const std::size_t position : setter.needs) {
    const std::string& needed = composition.packages[position].manifest.name;
    is_present |= needed == name;
    known.push_back(needed);
  }
  if (std::ranges::count(known, name) > 0) return is_present;
  errors.add(place,
             name == setter.manifest.name
                 ? "a package cannot preset its own options; give them defaults in its code"
                 : absl::StrCat(quote(setter.manifest.name), " does not depend on ", quote(name),
                                "; ", suggest(name, known, "add it to [deps]")));
  return false;
}

void refuse_disagreement(const std::string& package, const std::string& key,
                         const ActivePresets& presets, const Composition& composition,
                         ErrorList& errors) {
  const auto says = [&](const Preset& preset) {
    return absl::StrCat(quote(composition.packages[preset.setter].manifest.name), " sets it to ",
                        preset.value->text);
  };
  const Preset& first = presets.front();
  const auto other = std::ranges::find_if(
      presets, [&](const Preset& preset) { return preset.value->text != first.value->text; });
  if (other == presets.end()) return;
  errors.add(
      other->value->place,
      absl::StrCat("presets disagree on the option ", quote(key), " of ", quote(package), ": ",
                   says(*other), ", but ", says(first), " (", first.value->place.text(),
                   "); settle it under [options.", package, "] in game.toml"));
}

}  // namespace

OptionLayers layer_options(const GameFile& game, const Composition& composition,
                           ErrorList& errors) {
  OptionLayers layers;
  std::map<std::pair<std::string, std::string>, ActivePresets> active;
  std::vector<std::string> names;
  for (const Package& setter : composition.packages) {
    const std::size_t position = names.size();
    names.push_back(setter.manifest.name);
    for (const OptionTable& table : setter.manifest.presets) {
      if (!accepts(table, setter, composition, errors)) continue;
      layers[table.package.text].push_back(&table);
      for (const auto& [key, value] : table.leaves) {
        ActivePresets& presets = active[{table.package.text, key}];
        std::erase_if(presets,
                      [&](const Preset& old) { return setter.needs.contains(old.setter); });
        presets.push_back({position, &value});
      }
    }
  }
  for (const OptionTable& table : game.options) {
    const auto& [name, place] = table.package;
    if (std::ranges::count(names, name) > 0) {
      layers[name].push_back(&table);
      for (const auto& [key, value] : table.leaves) active.erase({name, key});
    } else if (game.is_plugin_list_valid && !composition.missing.contains(name)) {
      errors.add(place, absl::StrCat(
                            "the game has no package ", quote(name), "; ",
                            suggest(name, names, R"(add it to "plugins", or remove its options)")));
    }
  }
  for (const auto& [option, presets] : active) {
    refuse_disagreement(option.first, option.second, presets, composition, errors);
  }
  return layers;
}

}  // namespace holm::tools
