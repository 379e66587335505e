// What the package shows to others, besides the types that come from schemas. docs/effects.md
// describes it.
#pragma once

#include <cstdint>
#include <holm/declare.hpp>

struct Options {
  std::uint8_t max_depth = 8;  ///< Of follow-ups.
  bool watch = true;
};
HOLM_OPTIONS(Options, max_depth, watch);

struct Loaded {
  holm::String collection = {};
};
HOLM_EVENT(Loaded, collection);
HOLM_TRANSIENT(Loaded);

struct CollectionText {
  holm::String name = {};
  holm::String records = {};  ///< A JSON array, checked and with its defaults.
};
HOLM_STRUCT(CollectionText, name, records);

/// What `share` gives in one game, and `adopt` takes in another.
struct CollectionTexts {
  holm::List<CollectionText> collections = {};
};
HOLM_MESSAGE(CollectionTexts, collections);

// tools/content/shapes.cpp gives records these two as well.

/// A string is in `text`. Anything else is there as JSON, or if `text` is empty, in `number`.
struct EffectField {
  holm::String name = {};
  holm::String text = {};
  double number = 0;

  bool operator==(const EffectField&) const = default;
};
HOLM_STRUCT(EffectField, name, text, number);

struct Effect {
  holm::String kind = {};
  holm::List<EffectField> fields = {};

  bool operator==(const Effect&) const = default;
};
HOLM_STRUCT(Effect, kind, fields);

struct Apply {
  holm::Entity player = {};
  holm::List<Effect> effects = {};
  std::uint64_t after = 0;  ///< The id of the Applied that this follows up.
  std::uint64_t tag = 0;    ///< Comes back in the outcome.
};
HOLM_EVENT(Apply, player, effects, after, tag);

struct Request {
  holm::Entity player = {};
  holm::List<Effect> effects = {};
  std::uint64_t after = 0;
  std::uint64_t tag = 0;
};
HOLM_MESSAGE(Request, player, effects, after, tag);

struct Applied {
  std::uint64_t id = 0;
  holm::Entity player = {};
  holm::List<Effect> effects = {};
  holm::String action = {};
  std::uint32_t depth = 0;
  std::uint64_t tag = 0;
};
HOLM_EVENT(Applied, id, player, effects, action, depth, tag);
HOLM_ATTRIBUTE(Applied, "replicated", "owner");

struct Refused {
  holm::Entity player = {};
  holm::List<Effect> effects = {};
  holm::String action = {};
  holm::String system = {};
  holm::String reason = {};
  std::uint64_t tag = 0;
};
HOLM_EVENT(Refused, player, effects, action, system, reason, tag);
HOLM_ATTRIBUTE(Refused, "replicated", "owner");

struct Question {
  holm::Entity player = {};
  holm::String condition = {};
};
HOLM_MESSAGE(Question, player, condition);

struct Verdict {
  bool holds = false;
  holm::String error = {};  ///< Why it could not be evaluated; it then does not hold.
};
HOLM_MESSAGE(Verdict, holds, error);

struct BoolAnswer {
  bool value = false;
};
HOLM_MESSAGE(BoolAnswer, value);

struct NumberAnswer {
  double value = 0;
};
HOLM_MESSAGE(NumberAnswer, value);

struct StringAnswer {
  holm::String value = {};
};
HOLM_MESSAGE(StringAnswer, value);

struct Action {
  holm::String id = {};
  holm::String group = {};
  holm::String text = {};
  holm::String condition = {};
  holm::List<Effect> effects = {};
  std::int32_t order = 0;
  holm::Entity player = {};  ///< The only one who is offered it; null for all.

  bool operator==(const Action&) const = default;
};
HOLM_COMPONENT(Action, id, group, text, condition, effects, order, player);
HOLM_ATTRIBUTE(Action, "replicated");
HOLM_FIELD_ATTRIBUTE(Action, player, "owner");

struct Provision {
  holm::String id = {};
  holm::String text = {};
  holm::String condition = {};
  holm::List<Effect> effects = {};
};
HOLM_STRUCT(Provision, id, text, condition, effects);

/// Replaces the actions that the source last provided in the group, to the player.
struct Provide {
  holm::Entity player = {};
  holm::String source = {};
  holm::String group = {};
  holm::List<Provision> actions = {};
  std::int32_t order = 0;  ///< Of the first; each of the others has one more.
};
HOLM_EVENT(Provide, player, source, group, actions, order);

/// On an Action that came from a Provide.
struct Provided {
  holm::String source = {};
};
HOLM_COMPONENT(Provided, source);

struct Group {
  holm::Entity player = {};
  holm::String group = {};
};
HOLM_MESSAGE(Group, player, group);

struct Offer {
  holm::String id = {};
  holm::String text = {};
  bool enabled = false;
  holm::String error = {};  ///< As in a Verdict.
};
HOLM_STRUCT(Offer, id, text, enabled, error);

struct Offers {
  holm::List<Offer> actions = {};
};
HOLM_MESSAGE(Offers, actions);

struct Choose {
  holm::Entity player = {};
  holm::String action = {};
  std::uint64_t tag = 0;
};
HOLM_EVENT(Choose, player, action, tag);
HOLM_ATTRIBUTE(Choose, "replicated", "request");

struct Choice {
  holm::Entity player = {};
  holm::String action = {};
  std::uint64_t tag = 0;
};
HOLM_MESSAGE(Choice, player, action, tag);
