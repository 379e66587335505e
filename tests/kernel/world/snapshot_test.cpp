#include "kernel/world/snapshot.hpp"

#include <gmock/gmock.h>

#include "kernel/world/hash.hpp"
#include "tests/kernel/property.hpp"
#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

// A leader, and a child of it whose Squad names the leader twice and a dead entity once.
std::unique_ptr<World> squad_world() {
  auto world = std::make_unique<World>(sample_registry());
  world->watch("test.reader", kShout, Topic::kEvents);
  world->watch("test.reader", kLabel, Topic::kAdded);
  const Label label{intern(*world, "Ann")};
  const EntityId leader = spawn(*world, {{kLabel, bytes(&label)}});
  const EntityId gone = spawn(*world, {});
  const std::array members{leader, gone};
  const Squad squad{leader, world->heap().intern(std::as_bytes(std::span(members)))};
  spawn(*world, {{kSquad, bytes(&squad)}, {kParent, bytes(&leader)}});
  despawn(*world, gone);
  world->feeds().queue(kShout, {{bytes(&label), sizeof label}, 1});
  return world;
}

absl::Status spawn_scene(World& world, Snapshot snapshot) {
  const absl::StatusOr<Scene> scene = Scene::compile(world.registry(), snapshot);
  return scene.ok() ? scene->add_to(world) : scene.status();
}

TEST(Scene, ReferencesPointWithinEachCopy) {
  const auto world = squad_world();
  const Snapshot scene = select(*world, {});
  ASSERT_TRUE(spawn_scene(*world, scene).ok());
  ASSERT_TRUE(spawn_scene(*world, scene).ok());

  const Table& squads = *world->tables().back();
  ASSERT_EQ(squads.rows(), 3);
  std::set<EntityId> leaders;
  for (const EntityId entity : squads.entities(squads.chunks()[0]).subspan(1)) {
    const auto squad = get<Squad>(*world, entity, kSquad);
    const Bytes members = world->heap().read(squad.members);
    EXPECT_EQ(world->hierarchy().descendants(squad.leader), std::vector{entity});
    EXPECT_EQ(load<EntityId>(members.data()), squad.leader);
    EXPECT_EQ(load<EntityId>(&members[8]), layout::kNullEntity);
    leaders.insert(squad.leader);
  }
  EXPECT_EQ(leaders.size(), 2);
  EXPECT_EQ(audit(*world), "");
}

TEST(Scene, OneWithAStaleLayoutChangesNothing) {
  const auto world = squad_world();
  const std::string before = world_hash(*world);
  Snapshot scene = select(*world, {});
  scene.types[kSquad].shape.fields[0].name = "boss";
  EXPECT_THAT(std::string(spawn_scene(*world, scene).message()), testing::HasSubstr("leader"));
  EXPECT_EQ(world_hash(*world), before);
}

TEST(Snapshot, LeavesOutTransientTypes) {
  World world(sample_registry());
  const Position position{1, 2};
  const EntityId entity = spawn(world, {{kPosition, bytes(&position)}, {kCache, bytes(&position)}});
  World loaded(sample_registry());
  ASSERT_TRUE(restore(loaded, take_snapshot(world)).ok());
  EXPECT_EQ(loaded.locate(entity)->table->types(), std::vector<TypeId>{kPosition});
  EXPECT_EQ(world_hash(loaded), world_hash(world));
}

TEST(Snapshot, AClearedWorldIsLikeANewOne) {
  const auto world = squad_world();
  const std::uint64_t points = 1;
  world->set_resource(kScore, bytes(&points));
  world->clear();
  World fresh(sample_registry());
  EXPECT_EQ(spawn(*world, {}), spawn(fresh, {}));
  EXPECT_EQ(world_hash(*world), world_hash(fresh));
  EXPECT_EQ(world->feeds().backlog(kShout).count, 0);
  EXPECT_EQ(audit(*world), "");
}

TEST(Selection, HasJustWhatWasAskedFor) {
  const Snapshot selection = select(*squad_world(), std::vector<TypeId>{kScore, kSquad});
  ASSERT_EQ(selection.tables.size(), 1);
  EXPECT_EQ(selection.tables[0].types, std::vector<std::uint32_t>{kSquad});
  const auto squad = load<Squad>(bytes(selection.tables[0].columns[0].data()));
  const std::byte* members = bytes(&selection.heap[layout::offset_of(squad.members)]);
  EXPECT_EQ(load<EntityId>(members), squad.leader);
  EXPECT_EQ(load<EntityId>(members + 8), layout::kNullEntity);
  ASSERT_EQ(selection.resources.size(), 1);
  EXPECT_EQ(selection.resources[0].value[0], 7);
}

TEST(Snapshot, ADamagedOneIsRefusedOrGivesASoundWorld) {
  const Snapshot whole = take_snapshot(*squad_world());
  int refused = 0;
  check_property(400, [&] {
    Snapshot snapshot = whole;
    auto& table = snapshot.tables[below(snapshot.tables.size())];
    auto& cursor = snapshot.cursors[1];
    const std::vector<std::string*> texts{
        &table.entities, &table.columns[0], &table.columns.back(),       &snapshot.heap,
        &snapshot.free,  &cursor.entities,  &snapshot.backlogs[0].values};
    const std::vector<std::uint32_t*> numbers{table.types.data(), &snapshot.slots, &cursor.type,
                                              &snapshot.backlogs[0].type,
                                              &snapshot.resources[0].type};
    std::string& text = *texts[below(texts.size())];
    const int damage = below(3);
    if (damage == 0) text[below(text.size())] = static_cast<char>(below(4));
    if (damage == 1) text.resize(below(text.size() + 9));
    if (damage == 2) *numbers[below(numbers.size())] = below(kTypeCount + 1);

    World world(sample_registry());
    if (restore(world, snapshot).ok()) {
      RC_ASSERT(audit(world).empty());
    } else {
      ++refused;
    }
  });
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace holm::ecs
