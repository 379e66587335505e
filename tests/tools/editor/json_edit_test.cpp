#include "tools/editor/server/json/json_edit.hpp"

#include <gmock/gmock.h>

#include <array>

#include "tests/kernel/property.hpp"

namespace holm::editor {
namespace {

using ecs::below;

Document json_document(std::string text) { return {"", std::move(text), Document::Format::kJson}; }

std::string edited(const std::string& text, const std::string& wanted) {
  const Document old = json_document(text);
  return with_value(old, old.root(), json_document(wanted).root());
}

TEST(JsonEdit, OnlyTheValueThatDiffersIsWritten) {
  EXPECT_EQ(edited("\xEF\xBB\xBF{\"a\" :1.50, // why\r\n\t\"b\":[1e2 ,\"\\u00e9\", 3]}",
                   R"({"a": 1.5, "b": [100, "é", 4]})"),
            "\xEF\xBB\xBF{\"a\" :1.50, // why\r\n\t\"b\":[1e2 ,\"\\u00e9\", 4]}");
}

TEST(JsonEdit, ANewMemberFollowsItsNeighbours) {
  EXPECT_EQ(edited("{\r\n\t\"a\": 1 // one\r\n}", R"({"a": 1, "b": {"c": 0.1}})"),
            "{\r\n\t\"a\": 1, // one\r\n\t\"b\": { \"c\": 0.1 }\r\n}");
  EXPECT_EQ(edited(R"({"a":1})", R"({"a": 1, "b": [1, 2]})"), R"({"a":1,"b":[1,2]})");
}

TEST(JsonEdit, TwoElementsTradePlacesAsTheyWereTyped) {
  EXPECT_EQ(edited(R"([1.0, {"a" : 2}, 3])", R"([{"a": 2}, 1, 3])"), R"([{"a" : 2}, 1.0, 3])");
}

std::string moved(const std::string& text, std::size_t from, std::size_t to) {
  const Document old = json_document(text);
  return with_element_moved(old, old.root(), from, to);
}

TEST(JsonEdit, AnElementMovesWithTheCommentsAboveItAndOnItsLine) {
  const std::string first = "[ // list\n  // a\n  1, // also a\n  /* b */ 1 // also b\n  // end\n]";
  const std::string then = "[ // list\n  /* b */ 1, // also b\n  // a\n  1 // also a\n  // end\n]";
  EXPECT_EQ(moved(first, 1, 0), then);
  EXPECT_EQ(moved(then, 0, 1), first);
  EXPECT_EQ(moved("[1, 2, 3 /* c */]", 2, 0), "[3 /* c */, 1, 2]");
  EXPECT_EQ(moved("[1, 2, // b\r\n 3]", 1, 0), "[2, // b\r\n 1,\r\n 3]");
  EXPECT_EQ(moved("[1,\n  // b\n  2]", 1, 0), "[\n  // b\n  2,\n  1]");
}

TEST(JsonEdit, AListThatIsSetInAnotherOrderTakesItsCommentsAlong) {
  EXPECT_EQ(edited("[\n1, // a\n2, // b\n3 // c\n]", "[3, 1, 2]"),
            "[\n3, // c\n1, // a\n2 // b\n]");
}

TEST(JsonEdit, ACommentStaysBesideItsElementThroughAnyMoves) {
  ecs::check_property(1000, [] {
    const int count = 2 + below(4);
    std::vector<std::string> patterns;
    std::string text = "[\n";
    for (int i = 0; i < count; ++i) {
      const std::string name = "\"e" + std::to_string(i) + "\"";
      const std::string above = std::array{"", "// ^\n  ", "/* ^\n // */ "}.at(below(3));
      const std::string after = std::array{"", " // <", " /* < */"}.at(below(3));
      text += "  " + above + name + (i + 1 < count ? "," : "") + after + "\n";
      patterns.push_back("\n  " + above + name + after + "\n");
    }
    text += "]";
    for (int left = 3; left > 0; --left) text = moved(text, below(count), below(count));
    RC_ASSERT(!json_document(text).error);
    std::erase(text, ',');
    for (const std::string& pattern : patterns) RC_ASSERT(text.find(pattern) != std::string::npos);
  });
}

// JSON as people type it. Comments stand only in the outermost list, and are numbered.
class Typist {
 public:
  int comments = 0;

  std::string list() {
    std::string text = "[" + gap(true);
    for (int left = below(5); left > 0; --left)
      text += value(2) + gap(true) + (left > 1 ? "," + gap(true) : "");
    return text + "]";
  }

  std::string value(int depth) {
    constexpr std::array kScalars{"1.50", "-0",   "18446744073709551615", "1e2",       "true",
                                  "null", "\"\"", R"("a, /* ] \" é")",    R"("\n\\")", "0.1"};
    const int kind = depth == 0 ? 0 : below(3);
    if (kind == 0) return kScalars.at(below(kScalars.size()));
    std::string text = (kind == 1 ? "[" : "{") + gap(false);
    for (int left = below(4), key = 0; left > 0; --left) {
      key += 1 + below(2);
      if (kind == 2) text += "\"k" + std::to_string(key) + "\"" + gap(false) + ":" + gap(false);
      text += value(depth - 1) + gap(false) + (left > 1 ? "," + gap(false) : "");
    }
    return text + (kind == 1 ? "]" : "}");
  }

 private:
  std::string gap(bool may_comment) {
    constexpr std::array kSpaces{"", " ", "\n  ", "\r\n\t", "\n\n"};
    std::string text = kSpaces.at(below(kSpaces.size()));
    if (!may_comment || below(3) > 0) return text;
    const std::string words = "<" + std::to_string(comments++) + ">, ]";
    return text + (below(2) == 0 ? "// " + words + "\n" : "/* " + words + "\n */") + gap(true);
  }
};

void expect_meaning(const std::string& text, const Json::Value& wanted, const Typist& typist) {
  RC_LOG() << text;
  const Document result = json_document(text);
  RC_ASSERT(!result.error);
  RC_ASSERT(is_same(result.root(), wanted));
  for (int i = 0; i < typist.comments; ++i)
    RC_ASSERT(text.find("<" + std::to_string(i) + ">") != std::string::npos);
}

TEST(JsonEdit, AnyEditMeansWhatWasWantedAndKeepsEveryComment) {
  ecs::check_property(3000, [] {
    Typist typist;
    const Document old = json_document(typist.list());
    RC_LOG() << old.bytes() << "\nbecame\n";
    const Json::Value& list = old.root();
    RC_ASSERT(with_value(old, list, list) == old.bytes());
    const Document other = json_document(Typist().list());
    expect_meaning(with_value(old, list, other.root()), other.root(), typist);

    const Document element = json_document("[" + typist.value(2) + "]");
    const auto at = static_cast<Json::ArrayIndex>(below(list.size() + 1));
    Json::Value longer = list;
    longer.insert(at, element.root()[0]);
    expect_meaning(with_element(old, list, at, element.root()[0]), longer, typist);
    if (at > 0) expect_meaning(with_copy(old, list, at - 1, element.root()[0]), longer, typist);
    if (at == list.size()) return;
    Json::Value shorter = list;
    shorter.removeIndex(at, nullptr);
    expect_meaning(without_element(old, list, at), shorter, typist);

    const auto to = static_cast<Json::ArrayIndex>(below(list.size()));
    Json::Value reordered = shorter;
    reordered.insert(to, list[at]);
    expect_meaning(with_element_moved(old, list, at, to), reordered, typist);
    expect_meaning(with_value(old, list, reordered), reordered, typist);
  });
}

}  // namespace
}  // namespace holm::editor
