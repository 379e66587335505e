#include "kernel/world/conversion.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <random>

#include "kernel/world/hash.hpp"
#include "kernel/world/snapshot.hpp"
#include "tests/kernel/property.hpp"
#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Calls `visit(shape, zero)` for every kind of number.
template <typename Visit>
void for_each_number(const Visit& visit) {
  std::apply(
      [&](auto... zeros) {
        int kind = 0;
        (visit(Shape{static_cast<Kind>(++kind), sizeof zeros}, zeros), ...);
      },
      std::tuple<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                 std::uint16_t, std::uint32_t, std::uint64_t, float, double>());
}

template <typename To, typename From>
To convert(const Conversion& conversion, const From& value, Heap& heap, const To& fallback = {}) {
  const std::string converted =
      conversion.apply({bytes(&value), sizeof value}, 1, {bytes(&fallback), sizeof fallback}, heap);
  return load<To>(bytes_of(converted).data());
}

TEST(Conversion, OfNumbersIsLosslessExactlyWhereEveryValueFits) {
  Heap heap;
  for_each_number([&]<typename From>(const Shape& from, From) {
    for_each_number([&]<typename To>(const Shape& to, To) {
      using Old = std::numeric_limits<From>;
      using New = std::numeric_limits<To>;
      const auto exact = [](auto number) { return static_cast<long double>(number); };
      const bool fits = exact(New::lowest()) <= exact(Old::lowest()) &&
                        exact(New::max()) >= exact(Old::max()) && New::digits >= Old::digits;
      const Conversion conversion(from, to, "n");
      SCOPED_TRACE(std::string(kind_name(from.kind)) + " to " + std::string(kind_name(to.kind)));
      ASSERT_EQ(conversion.losses().empty(), fits);
      for (const From value : {Old::lowest(), Old::max(), From{}})
        EXPECT_EQ(exact(convert(conversion, value, heap, To{1})), fits ? exact(value) : 1);
    });
  });
}

TEST(Conversion, FindsFieldsByNameInAnyOrder) {
  check_property(100, [] {
    std::mt19937 random(below(1000));
    const auto some_fields = [&] {
      std::vector<int> names{0, 1, 2, 3, 4, 5};
      std::ranges::shuffle(names, random);
      names.resize(4);
      std::vector<Field> fields;
      fields.reserve(names.size());
      for (const int name : names) {
        fields.push_back({std::string(1, static_cast<char>('a' + name)),
                          static_cast<std::uint32_t>(fields.size()),
                          {Kind::kU8, 1}});
      }
      return struct_of(4, fields);
    };
    const Shape from = some_fields();
    const Shape to = some_fields();
    using Value = std::array<char, 4>;
    Value stored;
    for (const Field& field : from.fields) stored.at(field.offset) = field.name[0];

    Heap heap;
    const Conversion conversion(from, to, "t");
    const Value now = convert(conversion, stored, heap, Value{'?', '?', '?', '?'});
    for (const Field& field : to.fields) {
      const bool was_there = std::ranges::count(stored, field.name[0]) > 0;
      RC_ASSERT(now.at(field.offset) == (was_there ? field.name[0] : '?'));
    }
    RC_ASSERT(std::cmp_equal(conversion.losses().size(), std::ranges::count(now, '?')));
  });
}

TEST(Conversion, ReachesIntoArraysAndLists) {
  const auto of = [](Kind kind, const Shape& element, std::uint32_t count = 0) {
    return Shape{.kind = kind,
                 .size = kind == Kind::kList ? 8 : element.size * count,
                 .element = {element},
                 .count = count};
  };
  const Shape narrow = of(Kind::kList, of(Kind::kArray, {Kind::kI8, 1}, 2));
  const Shape wide = of(Kind::kList, of(Kind::kArray, {Kind::kI16, 2}, 3));
  Heap heap;
  const std::array<std::int8_t, 4> stored{-1, 2, 3, -4};
  const Conversion widening(narrow, wide, "t");
  const auto list = convert<Handle>(widening, heap.intern(std::as_bytes(std::span(stored))), heap);
  EXPECT_THAT(widening.losses(), IsEmpty());
  ASSERT_EQ(list.size, 12);
  EXPECT_THAT((load<std::array<std::int16_t, 6>>(heap.read(list).data())),
              ElementsAre(-1, 2, 0, 3, -4, 0));
  EXPECT_THAT(Conversion(wide, narrow, "t").losses(),
              ElementsAre("t[][] was i16 and is now i8", "t[] had 3 elements and now has 2"));
  EXPECT_THAT(Conversion(narrow, {Kind::kString, 8}, "t").losses(),
              ElementsAre("t was a list and is now a string"));
}

TEST(Conversion, FollowsEnumeratorsByName) {
  const auto enum_of = [](std::vector<Enumerator> enumerators) {
    return Shape{.kind = Kind::kEnum,
                 .size = 1,
                 .element = {{Kind::kU8, 1}},
                 .enumerators = std::move(enumerators)};
  };
  const Conversion conversion(enum_of({{"a", 0}, {"b", 1}, {"c", 2}}),
                              enum_of({{"bee", 0, {"x", "b"}}, {"a", 1}}), "t");
  EXPECT_THAT(conversion.losses(), ElementsAre("the value c of t is gone"));
  Heap heap;
  const auto converted = [&](std::uint8_t value) {
    return convert(conversion, value, heap, std::uint8_t{99});
  };
  EXPECT_THAT((std::array{converted(0), converted(1), converted(2), converted(7)}),
              ElementsAre(1, 0, 99, 7));
}

TEST(Retyping, TurnsTagsIntoDataAndCanBeTakenBackWhole) {
  World world(sample_registry());
  world.watch("test.reader", kShout, Topic::kEvents);
  const Position position{1, 2};
  const Label label{intern(world, "Ann")};
  const EntityId entity =
      spawn(world, {{kPosition, bytes(&position)}, {kTag, nullptr}, {kCache, bytes(&position)}});
  world.feeds().queue(kShout, {{bytes(&label), sizeof label}, 1});
  const std::string hash = world_hash(world);
  const Snapshot before = take_snapshot(world, Transient::kIncluded);
  const ColumnStore* const store = world.storage().stores[kPosition].get();

  Registry next = sample_registry();
  const Shape pair = next.type(kPosition).shape;
  for (const Type& type : {Type{.name = "test.Tag", .shape = pair},
                           Type{.name = "test.Place", .former_names = {"test.Position"}},
                           Type{.name = "test.Label", .role = Role::kResource, .shape = pair},
                           Type{.name = "test.Shout", .role = Role::kEvent},
                           Type{.name = "test.Added", .role = Role::kResource, .shape = pair}})
    ASSERT_TRUE(next.put(type).ok());
  World::FormerTypes former = world.retype(next);
  world.overwrite(kTag, {bytes(&position), sizeof position});
  EXPECT_EQ(get<Position>(world, entity, kTag).y, 2);
  EXPECT_EQ(world.registry().type(kPosition).name, "test.Place");
  EXPECT_THAT((std::array{world.count(kPosition), world.count(kLabel), world.count(kShout)}),
              ElementsAre(1, 1, 1));
  EXPECT_EQ(audit(world), "");

  world.empty_and_retype(std::move(former));
  ASSERT_TRUE(restore(world, before).ok());
  EXPECT_EQ(world_hash(world), hash);
  EXPECT_EQ(get<Position>(world, entity, kCache).x, 1);
  EXPECT_EQ(text_of(world, load<Handle>(world.feeds().backlog(kShout).values.data())), "Ann");
  EXPECT_EQ(world.storage().stores[kPosition].get(), store);
  EXPECT_EQ(audit(world), "");
}

}  // namespace
}  // namespace holm::ecs
