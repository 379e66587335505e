#include <cstdlib>
#include <holm/holm.hpp>

#include "actions.hpp"
#include "collections.hpp"

HOLM_PLUGIN(plugin) {
  const char* folder = std::getenv("HOLM_CONTENT");
  // Never destroyed, since the thread that watches the files outlives main().
  static const Origin& origin = *new Origin(folder == nullptr ? "" : folder);
  static Index index;
  static Judge judge(plugin, origin.schemas(), index);
  static const EffectRules rules(plugin, origin.schemas(), index);

  declare_collections(plugin, origin, index, plugin.options<Options>().watch);
  declare_conditions(plugin, judge);
  declare_effects(plugin, rules);
  declare_actions(plugin, rules, judge);
}
