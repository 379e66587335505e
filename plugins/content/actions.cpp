#include "actions.hpp"

#include <algorithm>
#include <tuple>

#include "id_changes.hpp"
#include "libs/text/wording.hpp"

namespace {

using EntityActions = holm::Query<const Action>;

/// Those that entities offer to a player, by id. Of two with one id, the player's own counts, and
/// then that of the lower entity.
std::map<std::string_view, const Action*> entity_actions_for(holm::Entity player,
                                                             EntityActions entity_actions) {
  std::vector<std::tuple<bool, holm::Entity, const Action*>> ranked;
  entity_actions.each([&](holm::Entity entity, const Action& action) {
    if (!action.player || action.player == player)
      ranked.emplace_back(!action.player, entity, &action);
  });
  std::ranges::sort(ranked);
  std::map<std::string_view, const Action*> by_id;
  for (const auto& [is_for_all, entity, action] : ranked) by_id.emplace(action->id.view(), action);
  return by_id;
}

std::vector<const Action*> actions_in(const Group& group, const ContentStore& store,
                                      EntityActions entity_actions) {
  auto by_id = entity_actions_for(group.player, entity_actions);
  std::vector<const Action*> actions;
  for (const Action& action : store.actions) {
    const auto replacement = by_id.extract(action.id.view());
    actions.push_back(replacement ? replacement.mapped() : &action);
  }
  for (const auto& [id, action] : by_id) actions.push_back(action);
  std::erase_if(actions, [&](const Action* action) { return action->group != group.group; });
  std::ranges::stable_sort(actions, {}, &Action::order);
  return actions;
}

template <class Message>
void choose(const Message& request, const ContentStore& store, RecordIndex& index,
            EntityActions entity_actions, EffectApplier& applier) {
  const auto by_id = entity_actions_for(request.player, entity_actions);
  std::string id = request.action.str();
  if (!by_id.contains(id)) id = changes_of_missing_ids(store, index)("actions", id);
  const Action* action = by_id.contains(id) ? by_id.at(id) : nullptr;
  if (const std::int32_t position = index.find(store, "actions", id); !action && position >= 0) {
    action = &store.actions[position];
  }
  Applied list{.player = request.player, .action = id, .tag = request.tag};
  if (action == nullptr) {
    std::vector<std::string> known;
    for (const Action& each : store.actions) known.push_back(each.id.str());
    for (const auto& [other, each] : by_id) known.emplace_back(other);
    return applier.reject(list, "the player has no action " + holm::text::quote(id) + "; " +
                                    holm::text::suggest(id, known, "ask content.offers for them"));
  }
  list.effects = action->effects;
  applier.begin(list, action->condition);
}

// Actions that stay the same are not written, so a system may provide its list as often as it
// likes.
void provide(holm::Reader<Provide> lists, holm::Context& ctx,
             holm::Query<Action, const Provided> provided, holm::Commands& commands) {
  using Key = std::tuple<holm::Entity, std::string_view, std::string_view>;
  std::map<Key, const Provide*> latest;
  for (const Provide& list : lists)
    latest[{list.player, list.source.view(), list.group.view()}] = &list;

  std::map<Key, std::vector<std::pair<holm::Entity, Action*>>> places;
  provided.each([&](holm::Entity entity, Action& action, const Provided& from) {
    if (action.player && !ctx.alive(action.player)) return commands.despawn(entity);
    places[{action.player, from.source.view(), action.group.view()}].emplace_back(entity, &action);
  });
  for (const auto& [key, list] : latest) {
    if (list->player && !ctx.alive(list->player)) continue;
    auto& old = places[key];
    std::ranges::stable_sort(old, {}, [](const auto& place) { return place.second->order; });
    for (std::size_t i = 0; i < list->actions.size(); ++i) {
      const auto& [id, text, condition, effects] = list->actions[i];
      const auto order = static_cast<std::int32_t>(list->order + i);
      const Action now{id, list->group, text, condition, effects, order, list->player};
      if (i >= old.size()) {
        commands.spawn(now, Provided{list->source});
      } else if (*old[i].second != now) {
        *old[i].second = now;
      }
    }
    for (std::size_t i = list->actions.size(); i < old.size(); ++i) commands.despawn(old[i].first);
  }
}

}  // namespace

void declare_actions(holm::Plugin& plugin, const EffectRules& rules,
                     ConditionEvaluator& evaluator) {
  plugin.on<Provide>("provide", provide);
  plugin.manual<holm::Call<"offers", Group, Offers>>(
      evaluator.options(),
      [&](const Group& group, holm::Resource<const ContentStore> store,
          EntityActions entity_actions, std::span<const holm::UntypedQuery> queries,
          holm::UntypedResources resources, holm::UntypedAsks asks) {
        const std::vector<const Action*> actions = actions_in(group, *store, entity_actions);
        std::vector<Question> questions;
        questions.reserve(actions.size());
        for (const Action* action : actions) questions.push_back({group.player, action->condition});
        const auto verdicts = evaluator.evaluate(questions, {*store, queries, resources, asks});
        std::vector<Offer> offers;
        offers.reserve(actions.size());
        for (std::size_t i = 0; i < actions.size(); ++i) {
          offers.push_back(
              {actions[i]->id, actions[i]->text, verdicts[i].holds, verdicts[i].error});
        }
        return Offers{offers};
      });
  plugin.on<Choose>("on-choose",
                    [&](holm::Reader<Choose> requests, holm::Resource<const ContentStore> store,
                        EntityActions entity_actions, holm::Resource<Underway> underway,
                        holm::Commands& commands, holm::Writer<Refused> refused) {
                      EffectApplier applier(rules, *store, *underway, commands, refused);
                      for (const Choose& request : requests)
                        choose(request, *store, rules.index, entity_actions, applier);
                      applier.finish();
                    });
  plugin.manual<holm::Call<"choose", Choice>>(
      [&](const Choice& request, holm::Resource<const ContentStore> store,
          EntityActions entity_actions, holm::Resource<Underway> underway, holm::Commands& commands,
          holm::Writer<Refused> refused) {
        EffectApplier applier(rules, *store, *underway, commands, refused);
        choose(request, *store, rules.index, entity_actions, applier);
        applier.finish();
      });
}
