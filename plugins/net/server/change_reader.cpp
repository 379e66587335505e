#include "change_reader.hpp"

#include "protocol/codec.hpp"

namespace {

class ChangeReader {
 public:
  ChangeReader(const ReadAccess& world, const ReadScope& scope) : world_(world), scope_(scope) {}

  /// Types must come in order: each takes the next of the parameters for its role.
  TypeChanges next(const ReplicatedType& each) {
    if (each.goes_to_server()) return {};
    if (each.is(holm::Role::kComponent)) return components(each, components_++);
    if (each.is(holm::Role::kEvent)) return events(each, world_.events.received(events_++));
    if (each.is(holm::Role::kMessage)) return private_state(each, world_.asks[asks_++]);
    return {.values = {{0, encoded(each, {}, world_.resources[resources_++])}}};
  }

 private:
  [[nodiscard]] Audience owning_player(holm::Entity entity) const {
    while (!world_.players.contains(entity)) {
      const holm::Parent* parent = world_.parents.get(entity);
      if (parent == nullptr) return kNobody;
      entity = parent->entity;
    }
    return entity;
  }

  [[nodiscard]] EncodedValue encoded(const ReplicatedType& each, holm::Entity on,
                                     holm::Value value) const {
    Audience audience = each.route == Route::kOwner ? kNobody : kEveryone;
    if (each.owner != nullptr) {
      if (const holm::Entity named = value[*each.owner].as_entity()) audience = named;
    } else if (each.route == Route::kOwner) {
      audience = owning_player(on);
    }
    return {audience, audience == kNobody ? "" : encode(value)};
  }

  [[nodiscard]] TypeChanges components(const ReplicatedType& each, std::size_t nth) const {
    const bool follows_parents = each.route == Route::kOwner && each.owner == nullptr;
    TypeChanges changes{.is_full = scope_.everything || (follows_parents && scope_.owners_changed)};
    for (const holm::Entity entity : world_.events.removed(nth))
      changes.removed.push_back(entity.id());
    world_.queries[2 * nth + (changes.is_full ? 0 : 1)].each([&](holm::Row row) {
      const holm::Values tag =
          each.type->shape->size == 0 ? holm::Values(*each.type) : holm::Values();
      changes.values.emplace_back(row.entity().id(),
                                  encoded(each, row.entity(), tag.size() > 0 ? tag[0] : row[0]));
    });
    return changes;
  }

  [[nodiscard]] TypeChanges events(const ReplicatedType& each, const holm::Values& received) const {
    TypeChanges changes;
    for (std::size_t i = 0; i < received.size(); ++i)
      changes.events.push_back(encoded(each, {}, received[i]));
    return changes;
  }

  /// While a hook gives no answer, clients keep what it gave last.
  [[nodiscard]] TypeChanges private_state(const ReplicatedType& each,
                                          const holm::UntypedAsk& give) const {
    const bool is_personal = each.route == Route::kOwner;
    const std::vector<Audience> audiences =
        is_personal ? scope_.characters : std::vector{kEveryone};
    if (!scope_.reads_private_state || audiences.empty()) return {};
    holm::Values addressees;
    if (is_personal) {
      addressees = holm::Values(*each.addressee, audiences.size());
      for (std::size_t i = 0; i < audiences.size(); ++i)
        addressees[i]["player"].set_entity(audiences[i]);
    }
    const holm::Answer<holm::Values> answers = give(addressees);
    if (!answers) return {};
    TypeChanges changes{.is_full = true};
    for (std::size_t i = 0; i < audiences.size(); ++i)
      changes.values.emplace_back(audiences[i].id(),
                                  EncodedValue{audiences[i], encode((*answers)[i])});
    return changes;
  }

  const ReadAccess& world_;
  const ReadScope& scope_;
  std::size_t components_ = 0;
  std::size_t resources_ = 0;
  std::size_t events_ = 0;
  std::size_t asks_ = 0;
};

}  // namespace

holm::SystemOptions reading_options(const ReplicatedTypes& types) {
  holm::SystemOptions options{.tick = holm::Frame(), .stage = "net"};
  for (const ReplicatedType& each : types) {
    if (each.goes_to_server()) continue;
    if (each.is(holm::Role::kComponent)) {
      options.queries.push_back(holm::Terms().read(each.name()));
      options.queries.push_back(
          holm::Terms().add({.type = each.name(), .filter = holm::Filter::kChanged}));
      options.removals.push_back(each.name());
    } else if (each.is(holm::Role::kEvent)) {
      options.receives.push_back(each.name());
    } else if (each.is(holm::Role::kMessage)) {
      options.asks.push_back(
          {each.give, each.route == Route::kOwner ? "player.Addressee" : "", each.name()});
    } else {
      options.resources.push_back({each.name()});
    }
  }
  return options;
}

std::vector<TypeChanges> read_changes(const ReplicatedTypes& types, const ReadAccess& world,
                                      const ReadScope& scope) {
  ChangeReader reader(world, scope);
  std::vector<TypeChanges> changes;
  for (const ReplicatedType& each : types) changes.push_back(reader.next(each));
  return changes;
}
