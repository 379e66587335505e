#include "system/system.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "process/catalogue.hpp"

namespace holm::detail {
namespace {

constexpr std::string_view kPlayer = "player.Player";

template <class T>
std::size_t add_once(std::vector<T>& items, T item) {
  const auto index =
      static_cast<std::size_t>(std::find(items.begin(), items.end(), item) - items.begin());
  if (index == items.size()) items.push_back(item);
  return index;
}

}  // namespace

System::System(const Catalogue& catalogue, std::string_view system_name,
               SystemOptions system_options, const Body& erased_body)
    : name(system_name),
      full_name(catalogue.package() + "." + name),
      options(std::move(system_options)),
      body(erased_body),
      function(body.function, body.destroy) {
  try {
    add_untyped_queries(catalogue);
    add_untyped_access(catalogue);
    for (const Parameter& parameter : body.parameters) {
      parameter_indices.push_back(add_parameter(catalogue, parameter));
    }
    check_timing();
    period = period_of(options.tick);
    if (options.per_player) add_player_query(catalogue);
    if (untyped_taken_ > untyped.size() ||
        (untyped_taken_ < untyped.size() && !takes_all_untyped_)) {
      throw std::logic_error("it takes " + std::to_string(untyped_taken_) +
                             " holm::UntypedQuery, but the option `queries` has " +
                             std::to_string(untyped.size()));
    }
  } catch (const std::logic_error& error) {
    throw std::logic_error(full_name + ": " + error.what());
  }
}

void System::check_timing() const {
  if (trigger() == Trigger::kMigrate) return;
  if (trigger() != Trigger::kManual) {
    if (argument == nullptr && body.answer == nullptr) return;
    throw std::logic_error(
        "only a manual system takes or returns a message; give it `.tick = holm::Manual()`");
  }
  if (body.event_only) {
    throw std::logic_error("a handler cannot be manual; give it holm::Fixed, Every or Frame");
  }
  if (options.per_player) {
    throw std::logic_error("a manual system cannot be per_player; name the player in its argument");
  }
}

void System::add_player_query(const Catalogue& catalogue) {
  const Type* player = catalogue.find(kPlayer);
  if (player == nullptr) {
    throw std::logic_error(
        "per_player needs the package `player`; add `player = \"*\"` to [deps] in this package's "
        "manifest.toml");
  }
  const std::span<const Field> fields = player->shape->fields;
  if (fields.empty() || fields[0].name != "number" || fields[0].offset != 0 ||
      fields[0].shape->kind != Kind::kU32) {
    throw std::logic_error("per_player needs player.Player to begin with the u32 field `number`");
  }
  // A query of its own would be refused beside one that writes the players.
  const std::uint32_t id = catalogue.id_of(kPlayer);
  for (BoundQuery& query : queries) {
    if (query.terms().size() != 1) continue;
    const ResolvedTerm& term = query.terms()[0];
    if (term.type == id && term.has_value() && !term.optional && term.filter == Filter::kNone) {
      player_query = &query;
    }
  }
  if (player_query == nullptr) {
    player_query = &queries.emplace_back(std::vector<ResolvedTerm>{{id}}, catalogue.types());
  }
}

void System::add_untyped_queries(const Catalogue& catalogue) {
  for (const Terms& query : options.queries) {
    std::vector<ResolvedTerm> terms;
    for (const Term& term : query.all()) {
      terms.push_back({catalogue.id_of(term.type), term.access, term.optional, term.filter});
    }
    untyped.push_back(queries.emplace_back(std::move(terms), catalogue.types()).untyped());
  }
}

void System::add_untyped_access(const Catalogue& catalogue) {
  for (const ResourceTerm& term : options.resources) {
    untyped_resource_indices.push_back(
        add_resource(catalogue, {catalogue.id_of(term.type), term.access}));
  }
  untyped_resource_values.resize(untyped_resource_indices.size());
  const auto message = [&](const std::string& type) {
    return type.empty() ? nullptr : &catalogue.types()[catalogue.id_of(type)];
  };
  for (const AskTerm& term : options.asks) {
    untyped_asks.push_back({message(term.argument), message(term.answer)});
  }
  for (const std::string& type : options.receives)
    untyped_receives.push_back(add_once(receives, catalogue.id_of(type)));
  for (const std::string& type : options.sends)
    untyped_sends.push_back(
        add_send_queue(catalogue.entry(catalogue.types()[catalogue.id_of(type)]).type));
  for (const std::string& type : options.removals)
    untyped_removals.push_back(add_once(removals, catalogue.id_of(type)));
}

std::size_t System::add_parameter(const Catalogue& catalogue, const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::kContext:
    case ParameterKind::kStateIn:
    case ParameterKind::kStateOut:
    case ParameterKind::kUntypedResources:
    case ParameterKind::kUntypedAsks:
    case ParameterKind::kUntypedEvents:
      break;
    case ParameterKind::kCommands:
      commands = true;
      break;
    case ParameterKind::kQuery: {
      std::vector<ResolvedTerm> terms;
      for (const TypedTerm& term : parameter.terms) {
        terms.push_back({term.type->id, term.access, term.optional, term.filter, term.group});
      }
      queries.emplace_back(std::move(terms), catalogue.types());
      return queries.size() - 1;
    }
    case ParameterKind::kUntypedQuery:
      return untyped_taken_++;
    case ParameterKind::kUntypedQueries:
      takes_all_untyped_ = true;
      break;
    case ParameterKind::kResource:
      return add_resource(catalogue, {parameter.subject.type->id, parameter.subject.access});
    case ParameterKind::kReader:
      return add_once(receives, parameter.subject.type->id);
    case ParameterKind::kWriter:
      return add_send_queue(parameter.subject.type);
    case ParameterKind::kRemoved:
      return add_once(removals, parameter.subject.type->id);
    case ParameterKind::kMessage:
      argument = parameter.subject.type;
      argument_parameter = parameter_indices.size();
      break;
    case ParameterKind::kAsk:
      return add_once(asks, parameter.callee);
  }
  return 0;
}

std::size_t System::add_resource(const Catalogue& catalogue, ResourceUse use) {
  for (std::size_t index = 0; index < resources.size(); ++index) {
    if (resources[index].type != use.type) continue;
    if (resources[index].access == Access::kWrite || use.access == Access::kWrite) {
      throw std::logic_error("it takes the resource " +
                             std::string(catalogue.types()[use.type].name) +
                             " twice, once for writing; take it once");
    }
    return index;
  }
  resources.push_back(use);
  return resources.size() - 1;
}

std::size_t System::add_send_queue(const TypeEntry* type) {
  for (std::size_t index = 0; index < sends.size(); ++index) {
    if (sends[index].type->id == type->id) return index;
  }
  SendQueue& queue = sends.emplace_back();
  queue.type = type;
  queue.signature = {layout::Op::kSend, {&queue.type, 1}};
  return sends.size() - 1;
}

}  // namespace holm::detail
