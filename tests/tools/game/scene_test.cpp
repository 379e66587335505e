#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "holm/layout/entity.hpp"
#include "holm/layout/handle.hpp"
#include "tests/kernel/property.hpp"
#include "tests/tools/game/sample_types.hpp"
#include "tests/tools/game_folder.hpp"
#include "tools/game/scenes/scene_reader.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

v1::Snapshot read(const std::string& text) {
  ErrorList errors;
  std::optional<TextFile> file = TextFile::decode("s.json", text, errors);
  errors.raise();
  const auto no_prefabs = [](const std::string&) { return FoundPrefab{.error = "none here"}; };
  return read_scene(*file, TypeNames(sample_types()), no_prefabs).snapshot;
}

std::string rewrite(const std::string& text) { return write_scene(read(text), Extent::kWhole); }

std::string errors_in(const std::string& text) {
  try {
    read(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

// A scene of one entity, whose components are on line 2.
std::string with(const std::string& components) {
  return "{\"entities\": [{\"id\": \"me\", \"components\":\n{" + components + "}}]}";
}

TEST(Scene, IsWrittenWithOneEntryForEachEntityAndFullNames) {
  EXPECT_EQ(rewrite(R"({"resources": {"Score": {"points": 5}}, "entities": [
    {"parent": "root", "components": {"Position": {"x": 0.1}, "Named": {}}},
    {"count": 2, "components": {"b.Tag": {}}},
    {"count": 0, "components": {"a.Tag": {}}},
    {"id": "root"}]})"),
            R"({
  "resources": {
    "a.Score": {"points": 5}
  },
  "entities": [
    {"id": "0v1", "parent": "3v1", "components": {"a.Named": {"name": "nobody", "level": 3}, "a.Position": {"x": 0.1, "y": 0}}},
    {"id": "1v1", "components": {"b.Tag": {}}},
    {"id": "2v1", "components": {"b.Tag": {}}},
    {"id": "3v1", "components": {}}
  ]
}
)");
}

TEST(Scene, KeepsEveryKindOfFieldExactly) {
  for (const char* component : {
           R"("a.Numbers": {"i8": -128, "i16": -32768, "i32": -2147483648, )"
           R"("i64": -9223372036854775808, "u8": 255, "u16": 65535, "u32": 4294967295, )"
           R"("u64": 18446744073709551615, "f32": 3.4028235e+38, "f64": 5e-324})",
           R"("a.Position": {"x": "NaN", "y": "-Infinity"})",
           R"("a.Position": {"x": -0.0, "y": 1e-45})",
           R"("a.Rest": {"flag": true, "mood": "gloomy", "target": null, "pair": [1, 2.5], )"
           R"("items": [{"name": "é \"\\ \n \u0000 // /* 🌲", "owner": null}]})",
           R"("a.Rest": {"flag": false, "mood": 9, "target": null, "pair": [0, 0], "items": []})",
       }) {
    EXPECT_THAT(rewrite(with(component)), HasSubstr(component));
  }
  EXPECT_THAT(rewrite(with(R"("Rest": {"items": [{"owner": "me"}]})")),
              HasSubstr(R"([{"name": "", "owner": "0v1"}])"));
}

TEST(Scene, RoundsANumberOnlyOnce) {
  // As a double this is exactly halfway between two floats, and would then round down.
  EXPECT_THAT(rewrite(with(R"("Position": {"x": 1.00000005960464477539063, "y": -1e-60})")),
              HasSubstr(R"({"x": 1.0000001, "y": -0.0})"));
  EXPECT_THAT(rewrite(with(R"("Numbers": {"i16": 1e3, "i32": -2.0})")),
              HasSubstr(R"("i16": 1000, "i32": -2,)"));
}

TEST(Scene, ReadsTheSameAsEditorsSaveIt) {
  EXPECT_EQ(rewrite("\uFEFF// Café\r\n{\"entities\" /* , */ : [ /* \r\n */\r\n"
                    "\t{\"components\": {\"Position\": {\"x\": 1.5 // \"\r\n}}}]}// end"),
            rewrite(with(R"("Position": {"x": 1.5})")));
}

TEST(Scene, WritesAReferenceToADeadEntityAsNull) {
  v1::Snapshot world = read(with(R"("Rest": {"target": "me"})"));
  world.mutable_tables(0)->set_entities(bytes_of(layout::make_entity(0, 2)));
  EXPECT_THAT(write_scene(world, Extent::kWhole), HasSubstr(R"("target": null)"));
  EXPECT_THAT(write_scene(world, Extent::kPart), HasSubstr(R"("target": "0v1")"));
}

TEST(Scene, NamesTheLineAndCauseOfAnErrorInAComponent) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("Postion": {})", R"(no component "Postion"; did you mean "Position"?)"},
      {R"("Tag": {})", R"("Tag" is ambiguous; write one of "a.Tag" and "b.Tag")"},
      {R"("Score": {})", "a.Score is a resource; move it"},
      {R"("Hit": {})", "a.Hit is an event"},
      {R"("Order": {})", "a.Order is a message; name a component"},
      {R"("Position": null)", "a.Position cannot be null"},
      {R"("holm.Parent": {})", R"(give the entry "parent")"},
      {R"("Position": {}, "a.Position": {})", "a.Position is here twice"},
      {R"("Position": {"z": 1})", R"(a.Position has no field "z"; the fields are "x" and "y")"},
      {R"("Position": [1, 2])", "a.Position cannot be a list of 2; write an object"},
      {R"("Position": {"x": "1"})", R"(a.Position.x cannot be "1"; write a number)"},
      {R"("Position": {"x": 1e39})", "write a number from -3.4028235e+38 to 3.4028235e+38"},
      {R"("Position": {"x": -})", "a.Position.x cannot be -;"},
      {R"("Numbers": {"i8": 128})",
       "a.Numbers.i8 cannot be 128; write a whole number from -128 to"},
      {R"("Numbers": {"u8": -1})", "from 0 to 255"},
      {R"("Numbers": {"i32": 1.5})", "cannot be 1.5; write a whole number"},
      {R"("Numbers": {"u64": 18446744073709551616})", "from 0 to 18446744073709551615"},
      {R"("Numbers": {"i64": -9223372036854775809})", "from -9223372036854775808 to"},
      {R"("Rest": {"flag": 1})", "write true or false"},
      {R"("Rest": {"mood": "glomy"})", R"(did you mean "gloomy"?)"},
      {R"("Rest": {"pair": [1]})", "a.Rest.pair cannot be a list of 1; write a list of 2"},
      {R"("Rest": {"target": "mee"})", R"(no entity has the id "mee"; did you mean "me"?)"},
      {R"("Rest": {"items": [{}, {"name": 3}]})", "a.Rest.items[1].name cannot be 3"},
      {R"("Named": {"name": "\udc00"})", "write whole Unicode characters"},
      {"\"Position\": {\"x\": 1,\n\n}", "a trailing comma before }; remove it"},
      {R"("Position": {"x": 1, "x": 2})", R"(duplicate key "x"; keep one)"},
      {R"("Position": {"x": 1 "y": 2})", "expected a comma or }"},
      {R"("Position": {x: 1})", "write keys in straight double quotes"},
      {R"("Position": {"x": NaN})", R"(write "NaN", with the quotes)"},
      {R"("Position": {"x": one})", R"(expected a value, not "one")"},
      {"\"Position\":\u00A0{}", "a no-break space"},
      {"\"Named\": {\"name\": \"open}\n", "a string does not end on this line"},
      {"\"Named\": {\"name\": \"caf\xe9\"}", "save the file as UTF-8"},
      {"/* open", "this comment never ends"},
      {"\"Position\": " + std::string(100'000, '['), "the limit is 64 levels"},
  };
  for (const auto& [components, cause] : cases) {
    const std::string report = errors_in(with(components));
    EXPECT_THAT(report, StartsWith("s.json:2: "));
    EXPECT_THAT(report, HasSubstr(cause));
  }
}

TEST(Scene, NamesTheLineAndCauseOfAnErrorInAnEntry) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"cont": 2})", R"(unknown key "cont"; did you mean "count"?)"},
      {"{\"component\":\n{}}", R"(did you mean "components"?)"},
      {R"({"count": -1})", "write a whole number from 0 to 16777216"},
      {R"({"count": 1000000000000})", "write a whole number from 0 to 16777216"},
      {R"({"count": 16777216}, {})", "the limit for a scene is 16777216"},
      {R"({"count": 16000000, "components": {"Numbers": {}}})",
       "the limit for a scene is 1024 MiB"},
      {R"({"id": "a"}, {"id": "a"})", R"(the id "a" is on line 2 too)"},
      {R"({"id": "a", "count": 2}, {"parent": "a"})", R"(the id "a" names 2 entities)"},
      {R"({"id": "a", "parent": "a"})", R"("a" is its own ancestor)"},
      {R"({"id": 1, "parent": 2}, {"id": 2, "parent": 1})", R"("1" is its own ancestor)"},
      {R"({"id": true})", "an entity's id cannot be true"},
      {"3", "an entry cannot be 3"},
  };
  for (const auto& [entries, cause] : cases) {
    const std::string report = errors_in("{\"entities\": [\r\n" + entries + "]}");
    EXPECT_THAT(report, StartsWith("s.json:2: "));
    EXPECT_THAT(report, HasSubstr(cause));
  }
  EXPECT_THAT(errors_in(" \n"), StartsWith("s.json:1: the file is empty"));
  EXPECT_THAT(errors_in("[]"), StartsWith("s.json:1: a scene cannot be a list"));
}

TEST(Scene, ReportsManyErrorsAtOnceButNotAll) {
  std::string entries = "{}";
  for (int i = 0; i < 1000; ++i) entries += ",\n{\"wrong\": 1}";
  const std::string report = errors_in("{\"entities\": [" + entries + "]}");
  EXPECT_THAT(report, HasSubstr("\ns.json:31: "));
  EXPECT_THAT(report, EndsWith("these are the first 30"));
}

TEST(Scene, AnyNumbersAndTextSurviveWritingAndReading) {
  const v1::Snapshot blank = read(with(R"("Numbers": {}, "Named": {})"));
  ecs::check_property(500, [&] {
    v1::Snapshot world = blank;
    std::string& named = *world.mutable_tables(0)->mutable_columns(0);
    std::string& numbers = *world.mutable_tables(0)->mutable_columns(1);
    for (const v1::Field& field : world.types(1).shape().fields()) {
      const auto bits = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
      std::memcpy(&numbers[field.offset()], &bits, field.shape().size());
    }
    float single = 0;
    double precise = 0;
    std::memcpy(&single, &numbers[64], sizeof single);
    std::memcpy(&precise, &numbers[72], sizeof precise);
    RC_PRE(!std::isnan(single) && !std::isnan(precise));  // Every NaN reads back as the same one.

    const auto text = *rc::gen::container<std::string>(rc::gen::inRange<char>(0, 127)) + "ß";
    world.set_heap(text);
    named.replace(0, 8, bytes_of(layout::local_handle(0, text.size())));

    const std::string written = write_scene(world, Extent::kWhole);
    RC_ASSERT(parse_json(written)["entities"][0]["components"]["a.Named"]["name"].asString() ==
              text);
    const v1::Snapshot again = read(written);
    RC_ASSERT(again.tables(0).columns(1) == numbers);
    RC_ASSERT(write_scene(again, Extent::kWhole) == written);
  });
}

}  // namespace
}  // namespace holm::tools
