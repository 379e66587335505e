#include "system/declaration.hpp"

#include <string>

#include "data/shape.hpp"
#include "holm/v1/systems.pb.h"
#include "process/catalogue.hpp"
#include "process/failure.hpp"
#include "system/system.hpp"

namespace holm::detail {
namespace {

static_assert(static_cast<int>(Access::kWithout) == v1::ACCESS_WITHOUT &&
              static_cast<int>(Filter::kChanged) == v1::FILTER_CHANGED &&
              static_cast<int>(Trigger::kManual) == v1::TRIGGER_MANUAL &&
              static_cast<int>(Trigger::kUnload) == v1::TRIGGER_UNLOAD);

/// "a.b", for the innermost field that holds the byte at `offset`.
std::string field_path(const Shape& shape, std::uint32_t offset) {
  for (const Field& field : shape.fields) {
    if (offset < field.offset || offset >= field.offset + field.shape->size) continue;
    std::string path(field.name);
    if (field.shape->kind != Kind::kStruct) return path;
    return path.append(".").append(field_path(*field.shape, offset - field.offset));
  }
  return "";
}

void declare_options(const SystemOptions& options, const Catalogue& catalogue,
                     v1::System& message) {
  message.set_trigger(static_cast<v1::Trigger>(options.tick.trigger));
  message.set_stage(options.stage);
  for (const std::string& other : options.before) message.add_before(other);
  for (const std::string& other : options.after) message.add_after(other);
  message.set_replaces(options.replaces);
  for (const Condition& condition : options.when) {
    const Type& resource = catalogue.types()[condition.resource->id];
    v1::Condition& added = *message.add_conditions();
    added.set_resource(std::string(resource.name));
    added.set_field(field_path(*resource.shape, condition.offset));
    for (const std::int64_t value : condition.values) added.add_values(value);
    added.set_negated(condition.negated);
    added.set_kind(static_cast<v1::Condition::Kind>(condition.kind));
  }
  for (const SystemAttribute& attribute : options.attributes) {
    v1::Attribute& added = *message.add_attributes();
    added.set_name(attribute.name);
    added.set_value(attribute.value);
  }
}

}  // namespace

void declare_system(const System& system, const Catalogue& catalogue, v1::System& message) {
  const auto name_of = [&](std::uint32_t type) {
    return std::string(catalogue.types()[type].name);
  };
  message.set_name(system.name);
  message.set_identity(as_utf8(system.identity));
  if (system.state != nullptr)
    describe_state(catalogue.package(), *system.state, *message.mutable_state());
  declare_options(system.options, catalogue, message);
  if (system.period) {
    message.mutable_period()->set_numerator(system.period->numerator);
    message.mutable_period()->set_denominator(system.period->denominator);
  }
  message.set_event_only(system.body.event_only);

  for (const BoundQuery& query : system.queries) {
    v1::Query& terms = *message.add_queries();
    for (const ResolvedTerm& term : query.declared_terms()) {
      v1::Term& added = *terms.add_terms();
      added.set_type(name_of(term.type));
      added.set_access(static_cast<v1::Access>(term.access));
      added.set_optional(term.optional);
      added.set_filter(static_cast<v1::Filter>(term.filter));
      added.set_group(term.group);
    }
  }
  for (const System::ResourceUse& resource : system.resources) {
    v1::ResourceAccess& added = *message.add_resources();
    added.set_type(name_of(resource.type));
    added.set_access(static_cast<v1::Access>(resource.access));
  }
  for (const std::uint32_t type : system.receives) message.add_receives(name_of(type));
  for (const System::SendQueue& queue : system.sends) message.add_sends(name_of(queue.type->id));
  for (const std::uint32_t type : system.removals) message.add_removals(name_of(type));
  message.set_commands(system.commands);

  if (system.argument != nullptr) message.set_argument(name_of(system.argument->id));
  if (system.body.answer != nullptr) message.set_answer(name_of(system.body.answer->id));
  for (const Callee* callee : system.asks) message.add_asks(catalogue.full_name(callee->name));
  for (const AskTerm& term : system.options.asks)
    message.add_asks(catalogue.full_name(term.system));
}

}  // namespace holm::detail
