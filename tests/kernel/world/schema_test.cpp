#include <gmock/gmock.h>

#include "tests/kernel/world/sample_world.hpp"

namespace holm::ecs {
namespace {

using testing::HasSubstr;

const Shape kF32{.kind = Kind::kF32, .size = 4};

std::string refusal(const Type& type) {
  return std::string(sample_registry().add(type).status().message());
}

std::string refusal(const Shape& shape) { return refusal({.name = "a.B", .shape = shape}); }

TEST(Schema, RefusesLayoutsThatCannotBe) {
  EXPECT_EQ(refusal(struct_of(8, {{"x", 0, kF32}, {"y", 4, kF32}})), "");
  EXPECT_THAT(refusal(struct_of(8, {{"x", 0, kF32}, {"y", 0, kF32}})),
              HasSubstr("a.B.y starts before"));
  EXPECT_THAT(refusal(struct_of(8, {{"x", 0, kF32}, {"x", 4, kF32}})), HasSubstr("declared twice"));
  EXPECT_THAT(refusal(struct_of(8, {{"x", 2, kF32}})), HasSubstr("not aligned"));
  EXPECT_THAT(refusal(struct_of(4, {{"x", 0xfffffffc, kF32}})), HasSubstr("past the end"));
  EXPECT_THAT(refusal(struct_of(6, {{"x", 0, kF32}})), HasSubstr("no multiple"));
  EXPECT_THAT(refusal(struct_of(8, {{"x", 0, {Kind::kF32, 8}}})), HasSubstr("but takes 4"));
  EXPECT_THAT(refusal(struct_of(8, {{"x", 0, {Kind{77}, 8}}})), HasSubstr("no known kind"));
  EXPECT_THAT(refusal(struct_of(8, {{"x", 0, {Kind::kList, 8}}})), HasSubstr("lacks an element"));
  EXPECT_THAT(refusal(struct_of(8, {{"x", 0, {Kind::kList, 8, {}, {Shape{}}}}})),
              HasSubstr("is empty"));
  EXPECT_THAT(refusal(struct_of(1 << 20, {{"x", 0, kF32}})), HasSubstr("the limit is 65536"));

  Shape deep = kF32;
  for (int depth = 0; depth <= kMaxShapeDepth; ++depth) deep = struct_of(4, {{"x", 0, deep}});
  EXPECT_THAT(refusal(deep), HasSubstr("nests more than 16"));
}

TEST(Schema, RefusesBadNamesAndDefaults) {
  for (const char* name : {"B", "a.", ".B", "A.B", "a.b.C", "a.1"}) {
    EXPECT_THAT(refusal(Type{.name = name}), HasSubstr("package.Name")) << name;
  }
  EXPECT_THAT(refusal(Type{.name = "holm.Parent"}), HasSubstr("declared twice"));
  Type label = sample_registry().type(kLabel);
  label.name = "a.B";
  label.default_value = std::string(8, '\x81');
  EXPECT_THAT(refusal(label), HasSubstr("the default of a.B"));
}

TEST(Schema, AStaleLayoutNamesTheField) {
  const Registry registry = sample_registry();
  const auto difference = [&](std::uint32_t size, std::vector<Field> fields) {
    const Type used{.name = "test.Position", .shape = struct_of(size, std::move(fields))};
    return std::string(registry.find_like(used).status().message());
  };
  EXPECT_EQ(difference(8, {{"x", 0, kF32}, {"y", 4, kF32}}), "");
  EXPECT_THAT(difference(4, {{"x", 0, kF32}}), HasSubstr("also has the field y"));
  EXPECT_THAT(difference(8, {{"y", 0, kF32}, {"x", 4, kF32}}),
              HasSubstr("Position.y is at byte 4, not 0"));
  EXPECT_THAT(difference(8, {{"x", 0, kF32}, {"y", 4, {Kind::kI32, 4}}}),
              HasSubstr("Position.y is f32, not i32"));
}

TEST(Registry, FindsNamesAsPeopleTypeThem) {
  Registry registry = sample_registry();
  EXPECT_EQ(registry.find_typed("Position").value(), kPosition);
  EXPECT_EQ(registry.find_typed("Postion").status().message(),
            "no type \"Postion\"; did you mean \"test.Position\"?");
  ASSERT_TRUE(registry.add({.name = "other.Position"}).ok());
  EXPECT_EQ(registry.find_typed("test.Position").value(), kPosition);
  EXPECT_EQ(registry.find_typed("Position").status().message(),
            "\"Position\" is ambiguous; write other.Position or test.Position");
}

}  // namespace
}  // namespace holm::ecs
