// The world against a model made of maps, under random waves of commands, writes in place,
// rollbacks, reads and snapshots.
#include <map>
#include <set>

#include "kernel/world/hash.hpp"
#include "kernel/world/snapshot.hpp"
#include "tests/kernel/property.hpp"
#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

using layout::Op;

// A number stands for each value: x, the weight, the length of the text, or the parent.
using Components = std::map<TypeId, std::uint64_t>;

struct Model {
  void spawn(EntityId entity, const Components& components) {
    RC_ASSERT(ever_used.insert(entity).second);
    entities[entity];
    for (const auto& [type, value] : components) add(entity, type, value, true);
  }

  void add(EntityId entity, TypeId type, std::uint64_t value, bool may_replace) {
    if (!entities.contains(entity)) return;
    if (type == kParent && (!entities.contains(value) || is_within(value, entity))) return;
    const auto [place, is_new] = entities[entity].emplace(type, value);
    const bool replaced = (may_replace || type == kParent) && place->second != value;
    if (replaced) place->second = value;
    if (type == kPosition && is_new) added.insert(entity);
    if (type == kPosition && (is_new || replaced)) changed.insert(entity);
  }

  void remove(EntityId entity, TypeId type) {
    if (entities.contains(entity) && entities[entity].erase(type) > 0 && type == kPosition) {
      removed.insert(entity);
      added.erase(entity);
      changed.erase(entity);
    }
  }

  void despawn(EntityId root) {
    std::vector<EntityId> doomed;
    for (const auto& [entity, components] : entities) {
      if (is_within(entity, root)) doomed.push_back(entity);
    }
    for (const EntityId entity : doomed) {
      remove(entity, kPosition);
      entities.erase(entity);
    }
  }

  [[nodiscard]] bool is_within(EntityId entity, EntityId root) const {
    while (entity != root && entities.at(entity).contains(kParent)) {
      entity = entities.at(entity).at(kParent);
    }
    return entity == root;
  }

  std::map<EntityId, Components> entities;
  std::set<EntityId> ever_used;
  std::set<EntityId> added;
  std::set<EntityId> changed;
  std::multiset<EntityId> removed;
  std::vector<std::uint64_t> shouts;
};

class Trial {
 public:
  Trial() { open_cursors(); }

  void step() {
    const int choice = below(10);
    if (choice < 5) run_wave();
    if (choice == 5 || choice == 6) write_in_place();
    if (choice == 7) read_feeds();
    if (choice == 8) world_->collect_garbage();
    if (choice == 9) pass_through_snapshot();
    compare();
    if (below(3) == 0) {
      world_->sync_copies();
      RC_ASSERT(audit(*world_).empty());
    }
  }

 private:
  using Effect = std::function<void()>;

  void open_cursors() {
    for (const Topic topic : {Topic::kAdded, Topic::kChanged, Topic::kRemoved, Topic::kEvents}) {
      cursors_[topic] =
          &world_->watch("test.reader", topic == Topic::kEvents ? kShout : kPosition, topic);
    }
  }

  // Dead ones too.
  EntityId any_entity() const {
    if (model_.ever_used.empty()) return layout::kNullEntity;
    return *std::next(model_.ever_used.begin(), below(model_.ever_used.size()));
  }

  static std::vector<std::byte> encode(TypeId type, std::uint64_t value, Outbox& outbox,
                                       int rows = 1) {
    const Position position{static_cast<float>(value), 0};
    const Padded padded{true, static_cast<double>(value)};
    const Label label{type == kLabel ? outbox.text(std::string(value, 'a')) : Handle{}};
    const std::map<TypeId, Bytes> forms{{kParent, {bytes(&value), 8}},
                                        {kPosition, {bytes(&position), 8}},
                                        {kPadded, {bytes(&padded), 16}},
                                        {kLabel, {bytes(&label), 8}},
                                        {kTag, {}}};
    std::vector<std::byte> column;
    for (int i = 0; i < rows; ++i)
      column.insert(column.end(), forms.at(type).begin(), forms.at(type).end());
    return column;
  }

  std::uint64_t decode(EntityId entity, TypeId type) const {
    if (type == kParent) return get<EntityId>(*world_, entity, type);
    if (type == kPosition)
      return static_cast<std::uint64_t>(get<Position>(*world_, entity, type).x);
    if (type == kPadded)
      return static_cast<std::uint64_t>(get<Padded>(*world_, entity, type).weight);
    return type == kLabel ? world_->heap().read(get<Label>(*world_, entity, type).text).size() : 0;
  }

  std::uint64_t any_value(TypeId type) const {
    if (type == kParent) return any_entity();
    return type == kTag ? 0 : below(type == kLabel ? 9000 : 3);
  }

  // Works out the ids as a plugin does, before the world has heard of the spawn.
  Effect write_spawn(Outbox& outbox, std::uint32_t lane, std::uint32_t lanes,
                     std::uint64_t& spawned) {
    const int rows = below(8) == 0 ? below(80) : 1;
    Components components;
    std::vector<TypeId> types;
    std::vector<std::vector<std::byte>> columns;
    for (const TypeId type : {kLabel, kTag, kPosition, kPadded}) {
      if (below(2) == 0) continue;
      types.push_back(type);
      columns.push_back(encode(type, components[type] = any_value(type), outbox, rows));
    }
    outbox.command(Op::kSpawn, rows, types, {}, {columns.begin(), columns.end()});
    std::vector<EntityId> ids(rows);
    for (EntityId& id : ids) {
      id = layout::entity_on_offer(world_->index().free(), world_->index().slots().size(),
                                   layout::spawn_position(lane, lanes, spawned++));
    }
    return [=, this] {
      for (const EntityId id : ids) model_.spawn(id, components);
    };
  }

  Effect write_change(Outbox& outbox, bool may_replace) {
    const EntityId entity = any_entity();
    const TypeId type = std::vector<TypeId>{kParent, kPosition, kPadded, kLabel, kTag}[below(5)];
    const int choice = below(7);
    if (choice == 0) {
      outbox.command(Op::kDespawn, 1, {}, {entity}, {});
      return [=, this] { model_.despawn(entity); };
    }
    if (choice == 1) {
      const std::uint64_t length = any_value(kLabel);
      outbox.command(Op::kSend, 1, {kShout}, {}, {encode(kLabel, length, outbox)});
      return [=, this] { model_.shouts.push_back(length); };
    }
    if (choice == 2) {
      outbox.command(Op::kRemove, 1, {type}, {entity}, {});
      return [=, this] { model_.remove(entity, type); };
    }
    const std::uint64_t value = any_value(type);
    outbox.command(Op::kAdd, 1, {type}, {entity}, {encode(type, value, outbox)});
    return [=, this] { model_.add(entity, type, value, may_replace); };
  }

  void run_wave() {
    const std::uint32_t lanes = 1 + below(3);
    std::vector<CommandList> lists;
    std::vector<Effect> effects;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const bool may_replace = below(2) == 0;
      Outbox outbox;
      std::uint64_t spawned = 0;
      for (int commands = below(10); commands > 0; --commands) {
        effects.push_back(below(8) == 0 ? write_spawn(outbox, lane, lanes, spawned)
                                        : write_change(outbox, may_replace));
      }
      const std::vector<TypeId> all{kPosition, kPadded, kLabel};
      lists.push_back(outbox.read(*world_, may_replace ? all : std::vector<TypeId>{}).value());
    }
    apply_wave(*world_, lists);
    for (const Effect& effect : effects) effect();
  }

  // Changes to Position are tracked, so it commits at once; Padded waits to be settled.
  void write_in_place() {
    const TypeId type = below(2) == 0 ? kPosition : kPadded;
    const bool commits = below(2) == 0;
    std::vector<ColumnRef> columns;
    for (const auto& [entity, components] : model_.entities) {
      if (!components.contains(type) || below(3) != 0) continue;
      const int value = below(3);
      columns.push_back(
          type == kPosition
              ? scribble(*world_, entity, type, Position{static_cast<float>(value), 0})
              : scribble(*world_, entity, type, Padded{true, static_cast<double>(value)}));
      if (commits) model_.add(entity, type, value, true);
    }
    if (!commits) return world_->roll_back(type);
    for (const ColumnRef column : columns) world_->commit(column);
  }

  void read_feeds() {
    Feeds& feeds = world_->feeds();
    for (const auto& [entity, components] : model_.entities) {
      RC_ASSERT(cursors_[Topic::kAdded]->is_marked(entity) == model_.added.contains(entity));
      RC_ASSERT(cursors_[Topic::kChanged]->is_marked(entity) == model_.changed.contains(entity));
    }
    std::multiset<EntityId> removed;
    const Queued removals = feeds.unread(*cursors_[Topic::kRemoved]);
    for (std::size_t i = 0; i < removals.count; ++i)
      removed.insert(load<EntityId>(&removals.values[i * 8]));
    RC_ASSERT(removed == std::exchange(model_.removed, {}));

    std::vector<std::uint64_t> shouts;
    const Queued events = feeds.unread(*cursors_[Topic::kEvents]);
    shouts.reserve(events.count);
    for (std::size_t i = 0; i < events.count; ++i) {
      shouts.push_back(text_of(*world_, load<Handle>(&events.values[i * 8])).size());
    }
    RC_ASSERT(shouts == std::exchange(model_.shouts, {}));
    model_.added.clear();
    model_.changed.clear();
    for (const auto& [topic, cursor] : cursors_) feeds.advance(*cursor);
  }

  static std::vector<EntityId> order_of(const World& world) {
    std::vector<EntityId> order(world.index().free().begin(), world.index().free().end());
    for (const auto& table : world.tables()) {
      for (const Table::Chunk& chunk : table->chunks()) {
        order.insert(order.end(), table->entities(chunk).begin(), table->entities(chunk).end());
      }
    }
    return order;
  }

  void pass_through_snapshot() {
    auto loaded = std::make_unique<World>(sample_registry());
    RC_ASSERT(restore(*loaded, take_snapshot(*world_)).ok());
    RC_ASSERT(world_hash(*loaded) == world_hash(*world_));
    RC_ASSERT(order_of(*loaded) == order_of(*world_));
    world_ = std::move(loaded);
    open_cursors();
  }

  void compare() const {
    RC_ASSERT(world_->index().living() == model_.entities.size());
    for (const EntityId entity : model_.ever_used) {
      const auto at = world_->locate(entity);
      RC_ASSERT(at.has_value() == model_.entities.contains(entity));
      if (!at) continue;
      Components components;
      for (const TypeId type : at->table->types()) components[type] = decode(entity, type);
      RC_ASSERT(components == model_.entities.at(entity));
    }
  }

  std::unique_ptr<World> world_ = std::make_unique<World>(sample_registry());
  std::map<Topic, Cursor*> cursors_;
  Model model_;
};

TEST(WorldModel, AgreesUnderRandomOperations) {
  check_property(25, [] {
    Trial trial;
    for (int step = 0; step < 40; ++step) trial.step();
  });
}

}  // namespace
}  // namespace holm::ecs
