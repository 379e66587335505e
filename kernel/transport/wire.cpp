#include "kernel/transport/wire.hpp"

#include <iterator>

namespace holm::kernel {
namespace {

using WireAttributes = google::protobuf::RepeatedPtrField<v1::Attribute>;

std::vector<ecs::Attribute> attributes_from(const WireAttributes& wire) {
  std::vector<ecs::Attribute> attributes;
  for (const v1::Attribute& each : wire) attributes.push_back({each.name(), each.value()});
  return attributes;
}

void write_attributes(const std::vector<ecs::Attribute>& attributes, WireAttributes& wire) {
  for (const auto& [name, value] : attributes) {
    v1::Attribute& attribute = *wire.Add();
    attribute.set_name(name);
    attribute.set_value(value);
  }
}

template <class Wire>
std::vector<std::string> former_names_of(const Wire& wire) {
  return {wire.former_names().begin(), wire.former_names().end()};
}

template <class Wire>
void write_former_names(const std::vector<std::string>& names, Wire& wire) {
  wire.mutable_former_names()->Add(names.begin(), names.end());
}

ecs::Shape shape_from(const v1::Shape& wire) {
  ecs::Shape shape{.kind = static_cast<ecs::Kind>(wire.kind()),
                   .size = wire.size(),
                   .count = wire.count(),
                   .name = wire.name(),
                   .default_value = wire.default_value().data(),
                   .default_heap = wire.default_value().heap()};
  for (const v1::Field& field : wire.fields()) {
    shape.fields.push_back({field.name(), field.offset(), shape_from(field.shape()),
                            attributes_from(field.attributes()), former_names_of(field)});
  }
  if (wire.has_element()) shape.element.push_back(shape_from(wire.element()));
  for (const v1::Enumerator& each : wire.enumerators()) {
    shape.enumerators.push_back({each.name(), each.value(), former_names_of(each)});
  }
  return shape;
}

void write_shape(const ecs::Shape& shape, v1::Shape& wire) {
  wire.set_kind(static_cast<v1::Kind>(shape.kind));
  wire.set_size(shape.size);
  wire.set_count(shape.count);
  wire.set_name(shape.name);
  if (!shape.default_value.empty()) {
    wire.mutable_default_value()->set_data(shape.default_value);
    wire.mutable_default_value()->set_heap(shape.default_heap);
  }
  for (const ecs::Field& field : shape.fields) {
    v1::Field& out = *wire.add_fields();
    out.set_name(field.name);
    out.set_offset(field.offset);
    write_shape(field.shape, *out.mutable_shape());
    write_attributes(field.attributes, *out.mutable_attributes());
    write_former_names(field.former_names, out);
  }
  for (const ecs::Shape& element : shape.element) write_shape(element, *wire.mutable_element());
  for (const auto& [name, value, former_names] : shape.enumerators) {
    v1::Enumerator& out = *wire.add_enumerators();
    out.set_name(name);
    out.set_value(value);
    write_former_names(former_names, out);
  }
}

}  // namespace

ecs::Type from_wire(const v1::Type& type) {
  return {.name = type.name(),
          .role = static_cast<ecs::Role>(type.role()),
          .shape = shape_from(type.shape()),
          .default_value = type.default_value().data(),
          .default_heap = type.default_value().heap(),
          .transient = type.transient(),
          .attributes = attributes_from(type.attributes()),
          .former_names = former_names_of(type)};
}

v1::Type to_wire(const ecs::Type& type) {
  v1::Type wire;
  wire.set_name(type.name);
  wire.set_role(static_cast<v1::Role>(type.role));
  write_shape(type.shape, *wire.mutable_shape());
  wire.mutable_default_value()->set_data(type.default_value);
  wire.mutable_default_value()->set_heap(type.default_heap);
  wire.set_transient(type.transient);
  write_attributes(type.attributes, *wire.mutable_attributes());
  write_former_names(type.former_names, wire);
  return wire;
}

ecs::Snapshot from_wire(v1::Snapshot wire) {
  ecs::Snapshot snapshot{.heap = std::move(*wire.mutable_heap()),
                         .slots = wire.slots(),
                         .free = std::move(*wire.mutable_free())};
  for (const v1::Type& type : wire.types()) snapshot.types.push_back(from_wire(type));
  for (auto& table : *wire.mutable_tables()) {
    auto& columns = *table.mutable_columns();
    snapshot.tables.push_back(
        {{table.types().begin(), table.types().end()},
         std::move(*table.mutable_entities()),
         {std::move_iterator(columns.begin()), std::move_iterator(columns.end())},
         {table.unsaved().begin(), table.unsaved().end()}});
  }
  for (const auto& each : wire.resources())
    snapshot.resources.push_back({each.type(), each.value()});
  for (auto& each : *wire.mutable_backlogs()) {
    snapshot.backlogs.push_back({each.type(), each.count(), std::move(*each.mutable_values())});
  }
  for (const auto& each : wire.cursors()) {
    snapshot.cursors.push_back({each.reader(), each.type(), static_cast<ecs::Topic>(each.topic()),
                                each.unread(), each.entities()});
  }
  return snapshot;
}

v1::Snapshot to_wire(ecs::Snapshot snapshot) {
  v1::Snapshot wire;
  for (const ecs::Type& type : snapshot.types) *wire.add_types() = to_wire(type);
  for (auto& table : snapshot.tables) {
    auto& out = *wire.add_tables();
    out.mutable_types()->Add(table.types.begin(), table.types.end());
    out.set_entities(std::move(table.entities));
    for (std::string& column : table.columns) out.add_columns(std::move(column));
    out.mutable_unsaved()->Add(table.unsaved.begin(), table.unsaved.end());
  }
  for (auto& resource : snapshot.resources) {
    auto& out = *wire.add_resources();
    out.set_type(resource.type);
    out.set_value(std::move(resource.value));
  }
  wire.set_heap(std::move(snapshot.heap));
  wire.set_slots(snapshot.slots);
  wire.set_free(std::move(snapshot.free));
  for (auto& backlog : snapshot.backlogs) {
    auto& out = *wire.add_backlogs();
    out.set_type(backlog.type);
    out.set_count(backlog.count);
    out.set_values(std::move(backlog.values));
  }
  for (auto& cursor : snapshot.cursors) {
    auto& out = *wire.add_cursors();
    out.set_reader(cursor.reader);
    out.set_type(cursor.type);
    out.set_topic(static_cast<v1::Snapshot::Cursor::Topic>(cursor.topic));
    out.set_unread(cursor.unread);
    out.set_entities(std::move(cursor.entities));
  }
  return wire;
}

absl::StatusOr<ecs::System> from_wire(const v1::System& wire, const std::string& package,
                                      const ecs::Registry& registry) {
  absl::Status status;
  const auto find = [&](const std::string& name, ecs::Role role) {
    const absl::StatusOr<ecs::TypeId> id = registry.find(name, role);
    status.Update(id.status());
    return id.value_or(0);
  };
  const auto in_full = [&](const std::string& name) {
    return name.find('.') == std::string::npos ? package + "." + name : name;
  };

  ecs::System system{.name = package + "." + wire.name(),
                     .trigger = static_cast<ecs::Trigger>(wire.trigger()),
                     .stage = wire.stage(),
                     .commands = wire.commands(),
                     .event_only = wire.event_only(),
                     .identity = wire.identity()};
  if (wire.has_period()) system.period = {wire.period().numerator(), wire.period().denominator()};
  for (const v1::Condition& each : wire.conditions()) {
    system.conditions.push_back({find(each.resource(), ecs::Role::kResource),
                                 each.field(),
                                 {each.values().begin(), each.values().end()},
                                 each.negated(),
                                 static_cast<ecs::Condition::Kind>(each.kind())});
  }
  if (!wire.argument().empty()) system.argument = find(wire.argument(), ecs::Role::kMessage);
  if (!wire.answer().empty()) {
    const absl::StatusOr<ecs::TypeId> any = registry.find(wire.answer());
    const bool migrates = any.ok() && system.trigger == ecs::Trigger::kMigrate;
    system.answer = migrates ? *any : find(wire.answer(), ecs::Role::kMessage);
  }
  for (const std::string& name : wire.asks()) system.asks.push_back(in_full(name));
  if (!wire.replaces().empty()) system.replaces = in_full(wire.replaces());
  for (const std::string& name : wire.before()) system.before.push_back(in_full(name));
  for (const std::string& name : wire.after()) system.after.push_back(in_full(name));
  for (const v1::Query& query : wire.queries()) {
    ecs::Query& terms = system.queries.emplace_back();
    for (const v1::Term& term : query.terms()) {
      terms.push_back({find(term.type(), ecs::Role::kComponent),
                       static_cast<ecs::Access>(term.access()), term.optional(),
                       static_cast<ecs::Filter>(term.filter()), term.group()});
    }
  }
  for (const v1::ResourceAccess& each : wire.resources()) {
    system.resources.push_back(
        {find(each.type(), ecs::Role::kResource), static_cast<ecs::Access>(each.access())});
  }
  for (const auto& name : wire.receives()) system.receives.push_back(find(name, ecs::Role::kEvent));
  for (const auto& name : wire.sends()) system.sends.push_back(find(name, ecs::Role::kEvent));
  for (const auto& name : wire.removals()) {
    system.removals.push_back(find(name, ecs::Role::kComponent));
  }
  if (!status.ok()) return status;
  return system;
}

}  // namespace holm::kernel
