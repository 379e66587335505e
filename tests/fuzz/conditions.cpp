#include <json/reader.h>

#include <sstream>

#include "libs/content/conditions/condition.hpp"
#include "tests/fuzz/readers.hpp"

namespace holm::fuzz {
namespace {

namespace conditions = content::conditions;

void read_condition(std::string_view input) {
  static const conditions::Vocabulary vocabulary = [] {
    Json::Value words;
    std::istringstream(R"json({
      "money": {"type": "integer", "field": "Purse.coins"},
      "weather": {"enum": ["sun", "rain"], "field": "Sky.weather"},
      "has(item)": {"type": "boolean", "parameters": {"item": {"x-ref": "items"}}},
      "quest.{quest}.done": {"type": "boolean", "parameters": {"quest": {"x-ref": "quests"}}}
    })json") >>
        words;
    conditions::Vocabulary made;
    made.add("town", words,
             [](const Json::Value&, const std::string& fault) { insist(false, fault); });
    return made;
  }();
  const auto condition = conditions::Condition::compile(input, vocabulary);
  if (!condition.parsed) return;
  const std::string printed = conditions::print(condition.tree);
  const auto again = conditions::Condition::compile(printed, vocabulary);
  insist(again.parsed && again.tree == condition.tree, "it prints as " + printed);
}

Seeds condition_seeds() {
  return {"money >= 5e1 && (weather != 'rain' || !has(\"ro\\\\pe\"))",
          "min(-money % 24, abs(0.5)) < 3 || known(quest['lost-ring'].done) == quest.well.done"};
}

}  // namespace

const Reader kConditions{read_condition, condition_seeds};

}  // namespace holm::fuzz
