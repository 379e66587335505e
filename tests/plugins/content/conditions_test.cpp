#include <gmock/gmock.h>
#include <json/reader.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <random>
#include <sstream>

#include "libs/content/conditions/evaluation.hpp"
#include "libs/content/conditions/spelling.hpp"

namespace holm::content::conditions {
namespace {

using Lines = std::vector<std::string>;
using Table = std::vector<std::pair<std::string, std::string>>;
using testing::HasSubstr;

std::string add_words(Vocabulary& vocabulary, const std::string& package, const std::string& json) {
  Json::Value document;
  std::istringstream(json) >> document;
  std::string complaints;
  vocabulary.add(package, document, [&](const Json::Value&, const std::string& message) {
    complaints += message + "\n";
  });
  return complaints;
}

Vocabulary sample_words() {
  Vocabulary vocabulary;
  const std::string complaints = add_words(vocabulary, "town", R"json({
    "money": {"type": "integer", "field": "Purse.coins"},
    "fame": {"type": "number", "field": "Fame.points", "default": 7},
    "clock.hour": {"type": "number", "field": "time.Clock.now.hour"},
    "weather": {"enum": ["sun", "rain"], "field": "Sky.weather"},
    "weapon": {"x-ref": "items", "field": "Hand.item"},
    "has_item(item)": {"type": "boolean", "parameters": {"item": {"x-ref": "items"}}},
    "twice(n)": {"type": "integer", "parameters": {"n": {"type": "integer"}}},
    "quest.{quest}.done": {"type": "boolean", "parameters": {"quest": {"x-ref": "quests"}}}
  })json");
  EXPECT_EQ(complaints, "");
  return vocabulary;
}

Condition compile(const std::string& text) {
  static const Vocabulary vocabulary = sample_words();
  return Condition::compile(text, vocabulary);
}

// Player N has 10 N coins, and a rope if N is odd. Player 0 has no purse, and nobody has fame.
struct Town : WordValues {
  Lines batches;

  Value read(const Word& word, Player player) override {
    if (word.spelling == "money" && player > 0) return 10.0 * player;
    if (word.spelling == "clock.hour") return widen(20.1F);
    if (word.spelling == "weather") return "rain";
    if (word.spelling == "weapon") return "rope";
    return NoValue{"the player has no " + word.holder};
  }

  std::vector<Value> compute(const Word& word, std::span<const WordCall> calls) override {
    batches.push_back(word.system + " " + std::to_string(calls.size()));
    std::vector<Value> values;
    for (const auto& [player, arguments] : calls) {
      if (word.system == "twice") {
        values.emplace_back(2 * std::get<double>(arguments[0]));
      } else {
        values.emplace_back(player % 2 == 1 && arguments[0] == Value("rope"));
      }
    }
    return values;
  }
};

std::string verdict(const std::string& text, Player player) {
  const Condition condition = compile(text);
  Town town;
  const Verdict found = evaluate(std::vector<Question>{{&condition, player}}, town)[0];
  return found.holds ? "true" : found.reason.empty() ? "false" : found.reason;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Conditions, AnErrorNamesItsColumnCauseAndWayOut) {
  const Table cases = {
      {"mony > 5", R"(1: no word "mony"; did you mean "money"?)"},
      {"'épée' == wepon", R"(11: no word "wepon"; did you mean "weapon"?)"},
      {"quest.intro.dnoe", R"(1: no word "quest.intro.dnoe"; did you mean "quest.intro.done"?)"},
      {"clock > 1", R"(1: no word "clock"; the game has "clock.hour")"},
      {"quest.lost-gold-ring.done", "an id with a dash goes in brackets: quest['lost-gold-ring']"},
      {"weather == 'rian'", R"(12: no value "rian"; did you mean "rain"?)"},
      {"weather == rain", "12: no word \"rain\"; the name of a value goes in quotes: 'rain'"},
      {"has_item(rope)", "10: a string goes in quotes; write 'rope'"},
      {"has_item(3)", R"m(10: "has_item(item)" needs an id in "items", but "3" is a number)m"},
      {"has_item()", R"(1: "has_item" takes 1 argument, not 0; write has_item(item))"},
      {"has_item", R"(1: "has_item" is a function; write has_item(item))"},
      {"money() > 1", R"(1: "money" is no function; write money)"},
      {"twice(1.5) > 1", R"m(7: "twice(n)" needs a whole number, but "1.5" is a number)m"},
      {"min(1) > 1", R"(1: "min" takes 2 arguments or more)"},
      {"money + 1", R"(1: a condition needs true or false, but "money + 1" is a number)"},
      {"true && (money)", R"m(9: "&&" needs true or false, but "(money)" is a whole number)m"},
      {"weather < 3", R"(1: "<" needs a number, but "weather" is one of "sun" and "rain")"},
      {"money == 'a'", R"(7: "money" is a whole number and "'a'" is a string, so they are never)"},
      {"money / 0 > 1", "9: this always divides by zero"},
      {"money = 5", R"(7: a condition has no "="; write ==)"},
      {"money !== 5", R"(7: a condition has no "!=="; write !=)"},
      {"money => 5", R"(7: a condition has no "=>"; write >=)"},
      {"true and false", R"(6: a condition has no "and"; write &&)"},
      {"not true", R"(1: a condition has no "not"; write !)"},
      {"has_item(“rope”)", R"(10: a condition has no "“"; write ')"},
      {"1 < money < 5", "11: comparisons do not chain"},
      {"money > ", "8: expected a value at the end"},
      {"money > 5g", R"(9: "5g" is no number)"},
      {"money > 1e999", R"(9: "1e999" is too large)"},
      {"!(money > 5", R"(2: this "(" is never closed)"},
      {"has_item('rope)", "10: this string never ends; add a '"},
      {"has_item('a\\b')", "12: no such escape"},
      {"quest[intro].done", R"(7: expected an id in quotes, not "intro")"},
      {repeated("!", 33) + "true", "33: the condition nests more than 32 deep"},
      {repeated("(", 1'000'000), "1: the condition is longer than 2000 characters"},
      {repeated("1+", 600) + "1>0", "1: the condition is longer than 2000 characters"},
  };
  for (const auto& [text, expected] : cases) {
    const std::vector<Diagnostic> diagnostics = compile(text).diagnostics;
    ASSERT_EQ(diagnostics.size(), 1) << text;
    EXPECT_THAT(std::to_string(diagnostics[0].place.column) + ": " + diagnostics[0].message(),
                HasSubstr(expected));
  }
  EXPECT_EQ(compile("mony > 1 || wether == 'sun'").diagnostics.size(), 2);
}

TEST(Conditions, HaveTheVerdictsThatTheManualGives) {
  const std::string no_purse = "money has no value: the player has no town.Purse";
  const Table for_player_0 = {
      {"money >= 0", no_purse},
      {"!(money >= 0)", no_purse},
      {"money > 0 || true", "true"},
      {"money > 0 && false", "false"},
      {"known(money)", "false"},
      {"fame == 7", "true"},
      {"1 / (fame - 7) > 0", "division by zero"},
      {"1e308 * 10 > 0", "a number grew too large"},
      {"twice(fame / 2) > 0", "twice(n) needs a whole number for n"},
      {"mony", R"(column 1: no word "mony"; did you mean "money"?)"},
  };
  for (const auto& [text, expected] : for_player_0) EXPECT_EQ(verdict(text, 0), expected) << text;
  for (const std::string& text :
       Lines{"money >= 50 && (clock.hour < 20 || !quest.intro.done)", " \r\n",
             "money\u00A0==\r\n50", "1 + 2 * 3 == 7 && 8 - 4 - 2 == 2 && 7 / 2 == 3.5",
             "-1 % 24 == 23 && 1 % -24 == -23", "true || false && false", "clock.hour == 20.1",
             "min(3, 1, 2) == 1 && max(1, 3) == 3 && abs(-2) == 2",
             "floor(-0.5) == -1 && ceil(0.5) == 1 && round(2.5) == 3",
             "weather == 'rain' && weapon != '' && has_item(weapon)", "twice(twice(money)) == 200",
             repeated("(", 32) + "true" + repeated(")", 32), repeated("1+", 490) + "0==490"}) {
    EXPECT_EQ(verdict(text, 5), "true") << text;
  }
}

TEST(Conditions, ComputeWordsInBatchesAndNeverWhatIsSkipped) {
  const Condition condition =
      compile("money > 20 && has_item('rope') && has_item('rope') && twice(1) < twice(2)");
  std::vector<Question> questions;
  for (Player player = 1; player <= 100; ++player) questions.push_back({&condition, player});
  Town town;
  EXPECT_EQ(std::ranges::count(evaluate(questions, town), true, &Verdict::holds), 49);
  EXPECT_EQ(town.batches, (Lines{"has_item 98", "twice 98"}));
}

TEST(Conditions, RenamingChangesOnlyTheReferences) {
  const auto rename = [](std::string text, const std::string& id) {
    const Condition condition = compile(text);
    EXPECT_TRUE(condition.diagnostics.empty()) << text;
    for (auto use = condition.references.rbegin(); use != condition.references.rend(); ++use) {
      text.replace(use->span.begin, use->span.end - use->span.begin, respell(text, *use, id));
    }
    return text;
  };
  const std::string text =
      R"(quest.é.done&&has_item(("é")) || 'é'==weapon || 'é'=='é' || weapon=='')";
  EXPECT_EQ(
      rename(text, "it's-x"),
      R"(quest['it\'s-x'].done&&has_item(("it's-x")) || 'it\'s-x'==weapon || 'é'=='é' || weapon=='')");
  EXPECT_EQ(rename(rename(text, "it's-x"), "é"), text);
  EXPECT_EQ(rename(R"(quest[ "a" ].done)", "1st"), R"(quest[ "1st" ].done)");

  Lines found;
  for (const Reference& use :
       compile("quest.été.done && mony > 1 && has_item('rope')").references) {
    found.push_back(use.collection + " " + use.id + " " + std::to_string(use.column));
  }
  EXPECT_EQ(found, (Lines{"quests été 6", "items rope 40"}));
}

TEST(Vocabulary, KnowsWhereEachWordGetsItsValue) {
  Lines sources;
  const Vocabulary vocabulary = sample_words();
  for (const auto& word : vocabulary.words()) {
    sources.push_back(word->computed() ? word->system : word->holder + " " + word->field.back());
  }
  EXPECT_EQ(sources, (Lines{"time.Clock hour", "town.Fame points", "has_item", "town.Purse coins",
                            "quest_done", "twice", "town.Hand item", "town.Sky weather"}));
}

TEST(Vocabulary, LeavesOutAFaultyWord) {
  const Table cases = {
      {R"("money": {"type": "number"})", R"(clashes with "money" of the package "town")"},
      {R"("quest.a.done": {"type": "number"})", R"(clashes with "quest.{quest}.done")"},
      {R"m("min()": {"type": "number"})m", "is part of the language"},
      {R"("a": {"type": "bool"})", R"(no type "bool"; the types are)"},
      {R"("a": {"type": "number", "feild": "A.b"})", R"(did you mean "field"?)"},
      {R"("a": {})", R"(it has no "type")"},
      {R"("a": 3)", "expected an object"},
      {R"("": {"type": "number"})", "a word is spelled like"},
      {R"("a-b": {"type": "number"})", "a word is spelled like"},
      {R"("été": {"type": "number"})", R"(give a "system")"},
      {R"m("a(n)": {"type": "number"})m", R"("n" has no type)"},
      {R"m("a(player)": {"type": "number"})m", R"("player" cannot name a parameter)"},
      {R"("a.{n}": {"type": "number", "parameters": {"n": {"type": "number"}}})", "is a string"},
      {R"("a": {"type": "number", "field": "coins"})", R"(such as "Purse.coins")"},
      {R"("a": {"enum": ["b"], "default": "c"})", "not of the word's type"},
      {R"("a": {"x-ref": "items", "default": "rope"})", "the only default for an id"},
  };
  for (const auto& [entry, expected] : cases) {
    Vocabulary vocabulary = sample_words();
    EXPECT_THAT(add_words(vocabulary, "other", "{" + entry + "}"), HasSubstr(expected));
    EXPECT_EQ(vocabulary.words().size(), 8) << entry;
  }
}

// A text with all its parentheses, and what it comes to by the rules of the manual.
struct Sample {
  std::string text;
  std::optional<double> value;
};

// HOLM_TEST_SEED picks other cases.
class ConditionProperty : public testing::Test {
 protected:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::string one_of(const Lines& choices) { return choices[below(choices.size())]; }

  std::string any_string() {
    std::string text;
    for (std::size_t n = below(4); n > 0; --n) {
      text += one_of({"a", "7", "é", "剣", "-", " ", "'", "\"", "\\", "\n", "\t", ".", "]", "’"});
    }
    return text;
  }

  Expression any_tree(int depth) {
    switch (below(depth == 0 ? 4 : 14)) {
      case 0:
        return {.value = below(2) == 0};
      case 1:
        return {.value = std::ldexp(below(1000),
                                    below(2) == 0 ? 0 : static_cast<int>(below(200)) - 100)};
      case 2:
        return {.value = any_string()};
      case 3:
      case 4: {
        Expression use{.form = depth > 0 ? Form::kCall : Form::kPath,
                       .path = {{one_of({"a", "été", "_1"})}}};
        for (std::size_t n = below(3); n > 0; --n) use.path.push_back({any_string()});
        for (std::size_t n = depth > 0 ? below(3) : 0; n > 0; --n)
          use.operands.push_back(any_tree(depth - 1));
        return use;
      }
      default: {
        const Operator op = kOperators[below(kOperators.size())];
        Expression node{.form = op.form, .operands = {any_tree(depth - 1)}};
        if (op.precedence != kPrefix) node.operands.push_back(any_tree(depth - 1));
        return node;
      }
    }
  }

  Sample number(int depth, Player player) {
    if (depth == 0 && below(3) == 0) {
      return {"money", player == 0 ? std::nullopt : std::optional(10.0 * player)};
    }
    if (depth == 0) {
      const std::size_t n = 1 + below(3);
      return below(2) == 0 ? Sample{std::to_string(n), n}
                           : Sample{"twice(" + std::to_string(n) + ")", 2 * n};
    }
    const Sample a = number(below(depth), player);
    const Sample b = number(below(depth), player);
    const std::string sign = one_of({"+", "-", "*", "/"});
    Sample result{"(" + a.text + sign + b.text + ")"};
    if (!a.value || !b.value || (sign == "/" && *b.value == 0)) return result;
    const double x = *a.value;
    const double y = *b.value;
    result.value = sign == "+" ? x + y : sign == "-" ? x - y : sign == "*" ? x * y : x / y;
    return result;
  }

  // False is 0, no value is a half and true is 1, so that && is the least and || the greatest.
  Sample truth(int depth, Player player) {
    if (depth == 0 && below(4) == 0) return {"has_item('rope')", player % 2};
    if (depth == 0) {
      const Sample a = number(below(4), player);
      const Sample b = number(below(4), player);
      const std::string sign = one_of({"<", "<=", ">", ">=", "==", "!="});
      const std::string text = "(" + a.text + sign + b.text + ")";
      if (!a.value || !b.value) return {text, 0.5};
      if (*a.value == *b.value) return {text, sign.size() == 2 && sign != "!="};
      return {text, sign == "!=" || sign[0] == (*a.value < *b.value ? '<' : '>')};
    }
    const Sample a = truth(below(depth), player);
    if (below(4) == 0) return {"!" + a.text, 1 - *a.value};
    const Sample b = truth(below(depth), player);
    if (below(2) == 0) return {"(" + a.text + "&&" + b.text + ")", std::min(a.value, b.value)};
    return {"(" + a.text + "||" + b.text + ")", std::max(a.value, b.value)};
  }

 private:
  const char* seed_ = std::getenv("HOLM_TEST_SEED");
  std::mt19937_64 random_{seed_ == nullptr ? 1 : std::strtoull(seed_, nullptr, 10)};
};

TEST_F(ConditionProperty, APrintedTreeParsesToItself) {
  for (int i = 0; i < 3000; ++i) {
    const Expression tree = any_tree(4);
    const auto parsed = parse(print(tree));
    ASSERT_TRUE(parsed.index() == 0 && std::get<Expression>(parsed) == tree) << print(tree);
  }
}

TEST_F(ConditionProperty, AMistypedTextHasAPlacedProblemOrAStableMeaning) {
  int sound = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string text = i % 2 == 0 ? print(any_tree(2)) : truth(2, 1).text;
    text.replace(below(text.size()), below(3),
                 one_of({"", " ", "(", "-", "1", "e", ".", "'", "\xC3", "=", "[", ","}));
    const Condition condition = compile(text);
    for (const Diagnostic& diagnostic : condition.diagnostics) {
      ASSERT_TRUE(diagnostic.place.offset <= diagnostic.place.end &&
                  diagnostic.place.end <= text.size())
          << text;
    }
    if (!condition.parsed) continue;
    const Condition again = compile(print(condition.tree));
    ASSERT_TRUE(again.parsed && again.tree == condition.tree) << text;
    if (!condition.diagnostics.empty()) continue;
    ++sound;
    ASSERT_EQ(verdict(text, 1), verdict(print(condition.tree), 1)) << text;
  }
  EXPECT_GT(sound, 100);
}

TEST_F(ConditionProperty, ABatchAgreesWithAModel) {
  std::vector<Sample> samples;
  std::vector<Condition> conditions(2000);
  std::vector<Question> questions;
  for (Condition& condition : conditions) {
    questions.push_back({&condition, below(4)});
    samples.push_back(truth(4, questions.back().player));
    condition = compile(print(compile(samples.back().text).tree));
    ASSERT_TRUE(condition.diagnostics.empty()) << samples.back().text;
  }
  Town town;
  const std::vector<Verdict> verdicts = evaluate(questions, town);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    ASSERT_EQ(verdicts[i].holds            ? 1
              : verdicts[i].reason.empty() ? 0
                                           : 0.5,
              *samples[i].value)
        << samples[i].text;
  }
}

TEST_F(ConditionProperty, AnyIdCanBeWrittenWhereAnotherWas) {
  for (int i = 0; i < 500; ++i) {
    std::string text = one_of({"quest.a.done", "quest[\"a\"].done", "has_item( 'a' )"});
    for (const std::string& id : {any_string(), any_string()}) {
      const Reference old = compile(text).references.at(0);
      text.replace(old.span.begin, old.span.end - old.span.begin, respell(text, old, id));
      const Condition renamed = compile(text);
      ASSERT_TRUE(renamed.diagnostics.empty()) << text;
      ASSERT_EQ(renamed.references.at(0).id, id) << text;
    }
  }
}

}  // namespace
}  // namespace holm::content::conditions
