#include <gmock/gmock.h>

#include "tests/kernel/property.hpp"
#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

using layout::Op;
using testing::HasSubstr;

template <typename T>
Bytes one(const T& value) {
  return {bytes(&value), sizeof value};
}

std::string refusal(const Outbox& outbox) {
  World world(sample_registry());
  return std::string(outbox.read(world).status().message());
}

std::string refusal(Op op, std::uint32_t rows, const std::vector<TypeId>& types,
                    const std::vector<Bytes>& values) {
  Outbox outbox;
  outbox.command(op, rows, types, {}, values);
  return refusal(outbox);
}

TEST(Commands, NameWhatIsWrongWithThem) {
  const Position position;
  EXPECT_THAT(refusal(Op{9}, 0, {}, {}), HasSubstr("unknown command 9"));
  EXPECT_THAT(refusal(Op::kSpawn, 1, {99}, {}), HasSubstr("unknown type id 99"));
  EXPECT_THAT(refusal(Op::kSpawn, 2, {kPosition}, {one(position)}), HasSubstr("cut short"));
  EXPECT_THAT(refusal(Op::kSpawn, 1, {kTag, kTag}, {}), HasSubstr("test.Tag twice"));
  EXPECT_THAT(refusal(Op::kSpawn, 1, {kScore}, {one(position)}), HasSubstr("as a component"));
  EXPECT_THAT(refusal(Op::kSend, 1, {kTag}, {}), HasSubstr("did not declare"));
  EXPECT_THAT(refusal(Op::kSpawn, ~0U, {kTag}, {}), HasSubstr("more than 16777216"));
  for (const Handle handle : {Handle{5, 5}, layout::local_handle(0, 1)}) {
    EXPECT_THAT(refusal(Op::kSpawn, 1, {kLabel}, {one(handle)}), HasSubstr("points at nothing"));
  }
}

TEST(Commands, ListsOfStringsOutliveTheOutbox) {
  World world(sample_registry());
  Outbox outbox;
  const std::array names{outbox.text("Ann"), intern(world, "Bo")};
  const Squad squad{.names = outbox.text({reinterpret_cast<const char*>(&names), sizeof names})};
  outbox.command(Op::kSpawn, 1, {kSquad}, {}, {one(squad)});
  std::vector<CommandList> lists;
  lists.push_back(outbox.read(world).value());
  outbox = {};
  const EntityId entity = apply_wave(world, lists)[0][0];
  world.collect_garbage();

  const Bytes kept = world.heap().read(get<Squad>(world, entity, kSquad).names);
  ASSERT_EQ(kept.size(), sizeof names);
  EXPECT_EQ(text_of(world, load<Handle>(kept.data())), "Ann");
  EXPECT_EQ(text_of(world, load<Handle>(&kept[8])), "Bo");
}

TEST(Commands, DamagedOnesAreRefusedOrHarmless) {
  World world(sample_registry());
  int accepted = 0;
  check_property(1500, [&] {
    const EntityId entity = spawn(world, {});
    Outbox outbox;
    const Handle name = outbox.text("Ann");
    const Squad squad{entity, outbox.text("12345678"),
                      outbox.text({reinterpret_cast<const char*>(&name), 8})};
    outbox.command(Op::kSpawn, 1, {kSquad, kParent}, {}, {one(squad), one(entity)});
    outbox.command(Op::kAdd, 1, {kLabel, kTag}, {entity}, {one(name)});
    outbox.command(Op::kRemove, 1, {kTag}, {entity}, {});
    outbox.command(Op::kSend, 1, {kShout}, {}, {one(name)});
    outbox.command(Op::kDespawn, 1, {}, {entity}, {});
    for (int flips = 1 + below(3); flips > 0; --flips) {
      auto& target = below(5) == 0 ? outbox.heap : outbox.records;
      target[below(target.size())] = static_cast<std::byte>(below(2) == 0 ? below(9) : below(256));
    }
    auto list = outbox.read(world);
    if (!list.ok() || list->spawns() > 1000) return;
    ++accepted;
    std::vector<CommandList> lists;
    lists.push_back(*std::move(list));
    apply_wave(world, lists);
    RC_ASSERT(audit(world).empty());
    despawn(world, entity);
  });
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace holm::ecs
