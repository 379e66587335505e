#include "effects.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <unordered_map>

#include "condition_evaluator.hpp"
#include "content_files.hpp"
#include "effect_lists.hpp"
#include "id_changes.hpp"
#include "libs/content/content.hpp"

namespace content = holm::content;

namespace {

constexpr std::size_t kMostEffects = 1000;
// An id ends in its list's depth, so that of a follow-up needs no record of past lists.
constexpr std::uint64_t kDepths = 256;

template <class Message>
Applied list_for(const Message& request) {
  const auto depth =
      static_cast<std::uint32_t>(request.after == 0 ? 0 : (request.after % kDepths) + 1);
  return {.player = request.player, .effects = request.effects, .depth = depth, .tag = request.tag};
}

Refused refusal_of(const Applied& list, holm::String system, holm::String reason) {
  return {list.player, list.effects, list.action, system, reason, list.tag};
}

void report(holm::Reader<holm::TransactionOutcome> outcomes, holm::Resource<Underway> underway,
            holm::Writer<Applied> applied, holm::Writer<Refused> refused) {
  std::unordered_map<std::uint64_t, const holm::TransactionOutcome*> by_id;
  for (const holm::TransactionOutcome& outcome : outcomes) {
    if (outcome.caller.view().starts_with("content.")) by_id[outcome.id] = &outcome;
  }
  if (by_id.empty()) return;
  std::vector<Awaited> rest;
  for (const Awaited& each : underway->lists) {
    const auto found = by_id.find(each.transaction);
    if (found == by_id.end()) {
      rest.push_back(each);
    } else if (found->second->committed()) {
      applied.send(each.list);
    } else {
      refused.send(refusal_of(each.list, found->second->system, found->second->reason));
    }
  }
  underway->lists = rest;
}

}  // namespace

EffectRules::EffectRules(const holm::Plugin& plugin, const content::Schemas& its_schemas,
                         RecordIndex& its_index)
    : schemas(its_schemas), index(its_index), max_depth(plugin.options<Options>().max_depth) {
  for (const content::EffectKind& kind : schemas.effects) {
    arguments[kind.name] = &type_for(plugin, "effect", kind.name);
  }
}

EffectApplier::EffectApplier(const EffectRules& rules, const ContentStore& store,
                             Underway& underway, holm::Commands& commands,
                             holm::Writer<Refused> refused)
    : rules_(rules),
      store_(store),
      underway_(underway),
      commands_(commands),
      refused_(refused),
      awaited_(underway.lists.to_vector()) {}

void EffectApplier::begin(Applied list, holm::String condition) {
  if (list.depth > rules_.max_depth) {
    return reject(list, "follow-ups go more than " + std::to_string(rules_.max_depth) +
                            " deep; end the chain, or raise max_depth under [options.content]");
  }
  if (list.effects.size() > kMostEffects) {
    return reject(list, "a list has at most 1,000 effects; split it");
  }
  holm::Transaction transaction;
  if (!condition.empty()) transaction.add(Require({list.player, condition}));
  try {
    add_calls(list, transaction);
  } catch (const std::invalid_argument& error) {
    return reject(list, error.what());
  }
  list.id = (++underway_.begun * kDepths) + list.depth;
  awaited_.push_back({commands_.transact(std::as_const(transaction)), list});
}

void EffectApplier::add_calls(Applied& list, holm::Transaction& transaction) const {
  const content::Schemas& schemas = rules_.schemas;
  content::CheckedEffects checked =
      content::check_effects(schemas, json_from(schemas, list.effects));
  const content::NewId new_id = changes_of_missing_ids(store_, rules_.index);
  const auto is_renamed = [&](const content::Use& use) {
    return new_id(use.collection, use.id) != use.id;
  };
  if (std::ranges::any_of(checked.uses, is_renamed)) {
    // An id may be a key or a part of a condition, so it is replaced in the text, as in a file.
    const std::string json = content::canonical_text(json_from(schemas, list.effects));
    checked = content::check_effects(schemas,
                                     parse(content::effects_with_new_ids(json, schemas, new_id)));
  }
  if (!checked.errors.empty()) throw std::invalid_argument(checked.errors[0]);
  for (const content::Use& use : checked.uses) {
    const std::string error = rules_.index.missing_id_error(store_, use.collection, use.id);
    if (!error.empty()) throw std::invalid_argument(error);
  }
  const ValueWriter writer{schemas, store_, rules_.index};
  for (const Json::Value& effect : checked.list) {
    const content::EffectKind& kind = *schemas.effect(effect["kind"].asString());
    holm::Values argument(*rules_.arguments.at(kind.name));
    argument[0]["player"].set_entity(list.player);
    writer.fill_fields(argument[0], kind.shape, effect);
    transaction.call(kind.package + "." + kind.name, argument);
  }
  list.effects = effects_from(schemas, checked.list);
}

void EffectApplier::reject(const Applied& list, const std::string& reason) const {
  std::printf("effects are refused: %s\n", reason.c_str());
  refused_.send(refusal_of(list, {}, reason));
}

void EffectApplier::finish() { underway_.lists = awaited_; }

void declare_effects(holm::Plugin& plugin, const EffectRules& rules) {
  plugin.on<Apply>("on-apply",
                   [&](holm::Reader<Apply> requests, holm::Resource<const ContentStore> store,
                       holm::Resource<Underway> underway, holm::Commands& commands,
                       holm::Writer<Refused> refused) {
                     EffectApplier applier(rules, *store, *underway, commands, refused);
                     for (const Apply& request : requests) applier.begin(list_for(request));
                     applier.finish();
                   });
  plugin.manual<holm::Call<"apply", Request>>(
      {.attributes = {{"local"}}},
      [&](const Request& request, holm::Resource<const ContentStore> store,
          holm::Resource<Underway> underway, holm::Commands& commands,
          holm::Writer<Refused> refused) {
        EffectApplier applier(rules, *store, *underway, commands, refused);
        applier.begin(list_for(request));
        applier.finish();
      });
  plugin.on<holm::TransactionOutcome>(
      "report", {.after = {"on-apply", "on-choose"}, .attributes = {{"local"}}}, report);
}
