#include "libs/text/wording.hpp"

#include <absl/strings/str_cat.h>

#include "holm/suggestion.hpp"
#include "libs/text/json_writer.hpp"

namespace holm::text {
namespace {

constexpr std::size_t kLongestQuote = 240;
constexpr std::size_t kMostListed = 12;

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = json_string(text.substr(0, kLongestQuote));
  if (text.size() > kLongestQuote) quoted += "...";
  return quoted;
}

std::string quote_all(const std::vector<std::string>& words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i == kMostListed) return absl::StrCat(list, " and ", words.size() - i, " more");
    if (i > 0) list += i + 1 == words.size() ? " and " : ", ";
    list += quote(words[i]);
  }
  return list;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known,
                    const std::string& fallback) {
  if (word.size() < 2) return fallback;  // One letter is close to every other.
  const std::string clause = holm::suggestion(word, known);
  return clause.empty() ? fallback : clause.substr(clause.find(' ') + 1);
}

std::string suggest_or_list(std::string_view word, const std::vector<std::string>& known,
                            const std::string& plural) {
  if (known.empty()) return absl::StrCat("there are no ", plural);
  if (known.size() == 1) return suggest(word, known, "the only one is " + quote(known[0]));
  return suggest(word, known, absl::StrCat("the ", plural, " are ", quote_all(known)));
}

}  // namespace holm::text
