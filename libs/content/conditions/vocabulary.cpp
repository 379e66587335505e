#include "libs/content/conditions/vocabulary.hpp"

#include <absl/strings/str_cat.h>
#include <json/value.h>

#include <algorithm>

#include "libs/content/conditions/built_ins.hpp"
#include "libs/content/conditions/word_reader.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content::conditions {
namespace {

bool is_reserved(const Word& word) {
  const std::string& first = word.path[0];
  return first == "true" || first == "false" || first == "not" || first == "NOT" ||
         (word.path.size() == 1 && find_built_in(first) != nullptr);
}

// Whether one text could mean both.
bool overlap(const Word& one, const Word& other) {
  return std::ranges::equal(one.path, other.path, [](const std::string& a, const std::string& b) {
    return a.empty() || b.empty() || a == b;
  });
}

// Empty if there is none.
std::string clash(const Word& word, const std::vector<std::shared_ptr<const Word>>& words) {
  if (is_reserved(word)) return "is part of the language; rename it";
  for (const auto& other : words) {
    if (overlap(word, *other)) {
      return absl::StrCat("clashes with ", quote(other->spelling), " of the package ",
                          quote(other->package), "; rename one of them");
    }
    if (word.computed() && word.package == other->package && word.system == other->system) {
      return absl::StrCat("has the system of ", quote(other->spelling),
                          "; give it a \"system\" of its own");
    }
  }
  return "";
}

}  // namespace

void Vocabulary::add(const std::string& package, const Json::Value& document,
                     const ReportError& report) {
  if (!document.isObject()) {
    report(
        document,
        R"(expected an object of words, such as {"money": {"type": "number", "field": "Purse.coins"}})");
    return;
  }
  for (const std::string& spelling : document.getMemberNames()) {
    std::optional<Word> word = read_word(package, spelling, document[spelling], report);
    if (!word) continue;
    if (const std::string cause = clash(*word, words_); !cause.empty()) {
      report(document[spelling], absl::StrCat("the word ", quote(spelling), " ", cause));
    } else {
      words_.push_back(std::make_shared<const Word>(*std::move(word)));
    }
  }
}

}  // namespace holm::content::conditions
