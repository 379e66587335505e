#include "tools/game/text/json_file.hpp"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

namespace holm::tools {
namespace {

JsonFile json_file(const std::string& text) {
  ErrorList errors;
  std::optional<JsonFile> file = JsonFile::parse({"f.json", text}, errors);
  errors.raise();
  return *std::move(file);
}

TEST(JsonFile, EachValueKnowsItsSource) {
  const JsonFile file =
      json_file("// 1\n{\"a\" /* : */ : [-1.5e3 ,\"x\\\"\", {}, null],\n\"b\":true}");
  const Json::Value& list = file.root()["a"];
  EXPECT_EQ(file.source(list), R"([-1.5e3 ,"x\"", {}, null])");
  EXPECT_EQ(file.source(list[0]), "-1.5e3");
  EXPECT_EQ(file.source(list[1]), R"("x\"")");
  EXPECT_EQ(file.source(list[2]), "{}");
  EXPECT_EQ(file.source(list[3]), "null");
  EXPECT_EQ(file.place(file.root()["b"]).text(), "f.json:3");
}

TEST(JsonFile, TakesLooseNumbersAndATabInAString) {
  const Json::Value list =
      json_file("[007, +1.5, 2., 1e-999, 18446744073709551615, \"a\tb\"]").root();
  EXPECT_EQ(list[0], 7);
  EXPECT_EQ(list[1], 1.5);
  EXPECT_EQ(list[2], 2.0);
  EXPECT_EQ(list[3], 0.0);
  EXPECT_EQ(list[4].asUInt64(), ~std::uint64_t{0});
  EXPECT_EQ(list[5], "a\tb");
}

TEST(JsonFile, NamesTheLineAndCauseOfASyntaxError) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[\nnone]", R"(expected a value, not "none")"},
      {"[1,\n,2]", R"(expected a value, not ",2")"},
      {"[\n1,\n]", "a trailing comma before ]"},
      {"[1\n2]", R"(expected a comma or ] before "2")"},
      {"[1,\n", "expected a value, not the end of the file"},
      {"{\n\"a\" 1}", "expected a colon"},
      {"[\n-Infinity]", R"(JSON has no such number; write "-Infinity")"},
      {"[\n1e999]", R"("1e999" is not a number)"},
      {"[\n\"C:\\users\"]", "a string has a bad escape sequence"},
      {"[\n\"\\ud83d\"]", "a string has half of a surrogate pair"},
      {"{}\n}", "there is more after the end of the JSON"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT([&] { json_file(each.first); },
                testing::ThrowsMessage<Error>(testing::StartsWith("f.json:2: " + each.second)));
  }
}

}  // namespace
}  // namespace holm::tools
