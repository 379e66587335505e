#include "tools/game/values/typed_values.hpp"

#include <gmock/gmock.h>

#include "tests/tools/game/sample_types.hpp"
#include "tools/game/scenes/scene.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

using testing::StartsWith;

std::vector<v1::Post::Set> assign(const std::string& target, const std::string& value,
                                  const std::optional<std::string>& entity = "3v2") {
  return read_assignment(TypeNames(sample_types()), entity, target, value);
}

std::string refusal(const std::string& target, const std::string& value,
                    const std::optional<std::string>& entity = "3v2") {
  try {
    assign(target, value, entity);
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

TEST(Assignment, TakesValuesAsPeopleTypeThem) {
  const std::vector<std::array<std::string, 3>> cases{
      {"Position.x", "-1.5", bytes_of(-1.5F)},
      {"a.Position.y", "+.5", bytes_of(0.5F)},
      {"Position.x", "inf", bytes_of(std::numeric_limits<float>::infinity())},
      {"Numbers.u64", "18446744073709551615", bytes_of(~std::uint64_t{0})},
      {"Numbers.i16", "1e3", bytes_of(std::int16_t{1000})},
      {"Rest.flag", "True", bytes_of(true)},
      {"Rest.mood", "gloomy", bytes_of(std::int8_t{-1})},
      {"Rest.target", "7v1", bytes_of((std::uint64_t{1} << 32U) + 7)},
      {"Rest.target", "null", bytes_of(std::uint64_t{0})},
      {"Rest.pair[1]", "2", bytes_of(2.0F)},
  };
  for (const auto& [target, typed, bytes] : cases) {
    EXPECT_EQ(assign(target, typed).at(0).value().data(), bytes) << target << " " << typed;
  }
  for (const char* text : {"12", "true", "two words", "{not JSON", "a \"b\""}) {
    EXPECT_THAT(assign("Named.name", text).at(0).value().heap(), StartsWith(text));
  }
  EXPECT_EQ(assign("Named.name", "").at(0).value().data(), std::string(8, '\0'));
  EXPECT_EQ(assign("Score.points", "1", std::nullopt).at(0).type(), "a.Score");
}

TEST(Assignment, AnObjectChangesOnlyTheFieldsThatItNames) {
  const auto changes = assign("Path", R"({"ends": [{}, {"name": "home", "owner": "1v1"}]})");
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[0].field(), "ends.1.name");
  EXPECT_EQ(changes[1].field(), "ends.1.owner");
  EXPECT_EQ(changes[1].entity(), (std::uint64_t{2} << 32U) + 3);
}

TEST(Assignment, SaysWhatIsWrong) {
  const std::vector<std::array<std::string, 3>> cases{
      {"Postion.x", "1", R"(no component or resource "Postion"; did you mean "Position"?)"},
      {"a.Postion.x", "1", R"(no component or resource "a.Postion"; did you mean "a.Position"?)"},
      {"", "1", "no component or resource"},
      {"Tag", "{}", R"("Tag" is ambiguous)"},
      {"Hit.x", "1", "a.Hit is an event"},
      {"Score.points", "1", "a.Score is a resource; leave out the entity"},
      {"Position.z", "1", R"(a.Position has no field "z")"},
      {"Position", "{}", "the value names no field"},
      {"Position.x", "1,5", R"(a.Position.x cannot be "1,5"; write a number)"},
      {"Numbers.i8", "300", "a.Numbers.i8 cannot be 300"},
      {"Rest.mood", "glomy", R"(a.Rest.mood cannot be "glomy"; did you mean "gloomy"?)"},
      {"Rest.pair.2", "1", R"(a.Rest.pair has no element "2")"},
      {"Rest.items[0]", "{}", R"(a.Rest.items has no part "0")"},
      {"Rest.target", "ball", R"("ball" is not an entity)"},
      {"Named.name", "caf\xe9", "the value is empty, or not UTF-8"},
  };
  for (const auto& [target, typed, cause] : cases)
    EXPECT_THAT(refusal(target, typed), StartsWith(cause));
  EXPECT_THAT(refusal("Position.x", "1", "3"), StartsWith(R"("3" is not an entity)"));
  EXPECT_THAT(refusal("Position.x", "1", std::nullopt), StartsWith("a.Position is a component"));
}

TEST(Argument, KeepsTheDefaultsOfOtherFields) {
  const v1::Type& type = sample_type("a.Named");
  EXPECT_EQ(write_value(type, read_argument(type, R"({"level": 9})")),
            R"({"name": "nobody", "level": 9})");
  EXPECT_EQ(write_value(type, read_argument(type, R"({"name": "Ada"})")),
            R"({"name": "Ada", "level": 3})");
}

}  // namespace
}  // namespace holm::tools
