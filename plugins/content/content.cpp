#include <cstdlib>
#include <holm/holm.hpp>

#include "actions.hpp"
#include "collections.hpp"

HOLM_PLUGIN(plugin) {
  const char* folder = std::getenv("HOLM_CONTENT");
  // Never destroyed, since the thread that watches the files outlives main().
  static const ContentFiles& content_files = *new ContentFiles(folder == nullptr ? "" : folder);
  static RecordIndex index;
  static ConditionEvaluator evaluator(plugin, content_files.schemas(), index);
  static const EffectRules rules(plugin, content_files.schemas(), index);

  declare_collections(plugin, content_files, index, plugin.options<Options>().watch);
  declare_conditions(plugin, evaluator);
  declare_effects(plugin, rules);
  declare_actions(plugin, rules, evaluator);
}
