#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <bit>
#include <limits>
#include <random>

#include "kernel/world/hash.hpp"
#include "kernel/world/snapshot.hpp"
#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

class WorldTest : public testing::Test {
 protected:
  void TearDown() override {
    world.clean_up();
    world.sync_copies();
    EXPECT_EQ(audit(world), "");
  }

  World world{sample_registry()};
  const Position origin;
};

TEST_F(WorldTest, RowsKeepTheirValuesAcrossChunks) {
  std::vector<Position> positions((2 * Table::kChunkRows) + 5);
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i].x = static_cast<float>(i);
  const std::vector<EntityId> entities = claim(world, positions.size());
  const Values values{kPosition, bytes(positions.data())};
  world.spawn(entities, {&values, 1});
  ASSERT_EQ(world.tables().front()->chunks().size(), 3);

  world.despawn(std::span(entities).first(10));
  EXPECT_EQ(world.tables().front()->chunks().size(), 2);
  for (std::size_t i = 10; i < entities.size(); ++i) {
    ASSERT_EQ(get<Position>(world, entities[i], kPosition).x, positions[i].x);
  }
}

TEST(BulkCommands, LeaveEveryRowWhereSingleOnesWould) {
  std::mt19937 chance(7);
  World bulk(sample_registry());
  World single(sample_registry());
  std::vector<EntityId> known;
  for (int round = 0; round < 200; ++round) {
    const std::size_t count = round == 100 ? Table::kChunkRows + 50 : chance() % 60;
    std::vector<Position> positions(count);
    for (Position& position : positions) position.x = static_cast<float>(chance() % 1000);
    const Values spawned{kPosition, bytes(positions.data())};
    const std::vector<EntityId> fresh = claim(bulk, count);
    bulk.spawn(fresh, {&spawned, 1});
    single.spawn(claim(single, count), {&spawned, 1});
    known.insert(known.end(), fresh.begin(), fresh.end());
    if (known.size() < 2) continue;
    for (World* world : {&bulk, &single})
      set_parent(*world, known.back(), known[round % (known.size() - 1)]);

    // The latest, in order or shuffled, with perhaps one of them twice.
    std::vector<EntityId> chosen(
        known.end() - std::min<std::ptrdiff_t>(std::ssize(known), 1 + count + (chance() % 90)),
        known.end());
    if (chance() % 2 == 0) std::ranges::shuffle(chosen, chance);
    chosen.resize(1 + (chance() % chosen.size()));
    chosen.back() = chosen[chance() % chosen.size()];
    const std::vector<Padded> added(chosen.size());
    const unsigned kind = chance() % 4;
    const auto apply = [&](World& world, std::span<const EntityId> entities) {
      const Values values{kPadded, bytes(added.data())};
      if (kind == 0) world.despawn(entities);
      if (kind == 1) world.remove(entities, {&spawned.type, 1});
      if (kind >= 2) world.add(entities, {&values, 1});
    };
    apply(bulk, chosen);
    for (const EntityId entity : chosen) apply(single, {&entity, 1});

    ASSERT_EQ(bulk.values_of(kPosition), single.values_of(kPosition)) << "round " << round;
    ASSERT_TRUE(std::ranges::equal(bulk.index().free(), single.index().free()));
    for (const EntityId entity : chosen) {
      const auto here = bulk.locate(entity).value_or(World::Location{});
      ASSERT_EQ(here.row, single.locate(entity).value_or(World::Location{}).row);
    }
    if (round == 101) {
      for (World* world : {&bulk, &single}) world->despawn(std::span(known).subspan(1000));
      known.resize(1000);
    }
  }
  bulk.clean_up();
  EXPECT_EQ(audit(bulk), "");
}

TEST_F(WorldTest, ASlotWhoseGenerationRunsOutIsRetired) {
  const EntityId last = layout::make_entity(0, std::numeric_limits<std::uint32_t>::max());
  world.index().restore(1, {&last, 1});
  ASSERT_EQ(spawn(world, {}), last);
  despawn(world, last);

  EXPECT_EQ(spawn(world, {}), layout::make_entity(1, 1));
  for (const EntityId old : {last, layout::make_entity(0, 1), layout::kNullEntity}) {
    EXPECT_FALSE(world.locate(old));
  }
}

TEST_F(WorldTest, AChainOfAHundredThousandIsDespawnedWhole) {
  const std::vector<EntityId> chain = claim(world, 100'000);
  world.spawn(chain, {});
  // Pairs first, then each pair onto the end: the worst order for a check that only climbs.
  for (const std::size_t first : {1, 2}) {
    for (std::size_t i = first; i < chain.size(); i += 2) set_parent(world, chain[i], chain[i - 1]);
  }
  set_parent(world, chain.front(), chain.back());
  set_parent(world, chain[5], chain[5]);
  EXPECT_EQ(world.dropped().cycles, 2);

  despawn(world, chain.front());
  EXPECT_EQ(world.index().living(), 0);
}

TEST_F(WorldTest, AChildSpawnedUnderADeadParentDoesNotOutliveIt) {
  const EntityId parent = spawn(world, {});
  despawn(world, parent);
  EXPECT_FALSE(world.locate(spawn(world, {{kParent, bytes(&parent)}})));
  EXPECT_EQ(world.dropped().dead, 1);
}

TEST_F(WorldTest, UnusedStringsAreFreed) {
  const Label kept{intern(world, "kept")};
  const EntityId keeper = spawn(world, {{kLabel, bytes(&kept)}});
  const EntityId entity = spawn(world, {});
  for (int i = 0; i < 2000; ++i) {
    const Label label{intern(world, std::to_string(i) + std::string(1000, 'x'))};
    add(world, entity, {kLabel, bytes(&label)});
  }
  EXPECT_LT(world.heap().segment().size(), 200'000);
  EXPECT_EQ(text_of(world, get<Label>(world, keeper, kLabel).text), "kept");
}

TEST_F(WorldTest, ChangedPaddingIsNoChange) {
  std::array<std::uint64_t, 2> padded{1, 5};
  const EntityId entity = spawn(world, {{kPadded, bytes(&padded)}});
  const Cursor& changes = world.watch("test.reader", kPadded, Topic::kChanged);
  padded[0] |= 0xff00;
  world.commit(scribble(world, entity, kPadded, padded));
  EXPECT_FALSE(changes.is_marked(entity));
  padded[1] = 6;
  world.commit(scribble(world, entity, kPadded, padded));
  EXPECT_TRUE(changes.is_marked(entity));
}

TEST_F(WorldTest, ARollbackKeepsACommitThatWasNotYetSettled) {
  const EntityId entity = spawn(world, {{kPosition, bytes(&origin)}});
  world.commit(scribble(world, entity, kPosition, Position{1, 1}));
  world.roll_back(kPosition);
  EXPECT_EQ(get<Position>(world, entity, kPosition).x, 1);
}

TEST_F(WorldTest, AFullBacklogDropsTheOldestAndCountsThem) {
  Registry registry;
  const TypeId ping = registry.add({.name = "test.Ping", .role = Role::kEvent}).value();
  Feeds feeds(registry);
  feeds.queue(ping, {{}, 5});
  Cursor& slow = feeds.open("test.slow", ping, Topic::kEvents);
  Cursor& quick = feeds.open("test.quick", ping, Topic::kEvents);
  EXPECT_EQ(feeds.unread(slow).count, 0);

  feeds.queue(ping, {{}, Feeds::kMaxBacklogCount});
  feeds.advance(quick);
  feeds.queue(ping, {{}, 3});
  EXPECT_EQ(slow.overflowed, 3);
  EXPECT_EQ(feeds.unread(slow).count, Feeds::kMaxBacklogCount);
  EXPECT_EQ(quick.overflowed, 0);
  EXPECT_EQ(feeds.unread(quick).count, 3);
}

TEST_F(WorldTest, SealsKeepSegmentsWholeAndTheIndexReadOnly) {
  const os::Descriptor slots(::open(world.index().slot_segment().path().c_str(), O_RDWR));
  EXPECT_EQ(::mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, slots.get(), 0), MAP_FAILED);
  EXPECT_EQ(errno, EPERM);
  const os::Descriptor column(
      ::open(world.storage().stores[kPosition]->segment().path().c_str(), O_RDWR));
  EXPECT_EQ(::ftruncate(column.get(), 0), -1);
  EXPECT_EQ(errno, EPERM);
}

TEST(WorldMemory, ThousandsOfEmptiedTablesLeaveNothingBehind) {
  Registry registry = sample_registry();
  std::vector<TypeId> tags(12);
  for (TypeId& tag : tags) {
    tag = registry.add({.name = "test.Tag" + std::to_string(registry.size())}).value();
  }
  World world(std::move(registry));
  const Padded value;
  std::vector<EntityId> entities;
  for (unsigned bits = 0; bits < 4096; ++bits) {
    std::vector<Values> components{{kPadded, bytes(&value)}};
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if ((bits >> i & 1U) != 0) components.push_back({tags[i], nullptr});
    }
    entities.push_back(spawn(world, components));
  }
  const ColumnStore& store = *world.storage().stores[kPadded];
  EXPECT_GT(store.resident(), 2'000'000);

  world.despawn(entities);
  world.clean_up();
  EXPECT_TRUE(world.tables().empty());
  world.trim();
  EXPECT_EQ(store.resident(), 0);
}

template <typename T>
std::string hash_with(TypeId type, const T& value) {
  World world(sample_registry());
  spawn(world, {{type, bytes(&value)}});
  return world_hash(world);
}

TEST(WorldHash, CoversFieldsAndNothingElse) {
  using Words = std::array<std::uint64_t, 2>;
  EXPECT_EQ(hash_with(kPadded, Words{1, 5}), hash_with(kPadded, Words{0xabcd02, 5}));
  EXPECT_NE(hash_with(kPadded, Words{1, 5}), hash_with(kPadded, Words{0, 5}));
  EXPECT_NE(hash_with(kPadded, Words{1, 5}), hash_with(kPadded, Words{1, 6}));
  EXPECT_EQ(hash_with(kPadded, Words{1, 0x7ff8000000000000}), hash_with(kPadded, Words{1, ~0ULL}));
  EXPECT_EQ(hash_with(kPosition, Position{std::bit_cast<float>(0x7fc00000U), 0}),
            hash_with(kPosition, Position{std::bit_cast<float>(0xffc00001U), 0}));
  EXPECT_EQ(hash_with(kCache, Position{1, 2}), hash_with(kCache, Position{3, 4}));
  EXPECT_NE(hash_with(kTag, 0), hash_with(kCache, Position{}));
}

TEST(WorldHash, FollowsContentsRatherThanHandlesOrRowOrder) {
  World one(sample_registry());
  World other(sample_registry());
  intern(other, "something else first");
  for (World* world : {&one, &other}) {
    const Label label{intern(*world, "Ann")};
    std::vector<EntityId> entities = claim(*world, 2);
    if (world == &other) std::swap(entities[0], entities[1]);
    world->spawn(entities, {});
    for (const EntityId entity : entities) add(*world, entity, {kLabel, bytes(&label)});
  }
  EXPECT_EQ(world_hash(one), world_hash(other));

  const std::uint64_t points = 8;
  other.set_resource(kScore, bytes(&points));
  EXPECT_NE(world_hash(one), world_hash(other));
}

}  // namespace
}  // namespace holm::ecs
