#include "libs/text/spell_checker.hpp"

#include <absl/strings/ascii.h>

#include <cstdlib>

#include "libs/text/wording.hpp"

namespace holm::text {
namespace {

// Whoever has more unknown names than this has lost a file, and did not mistype them.
constexpr std::size_t kMostAnswers = 1000;
constexpr std::size_t kMostCandidates = 256;
// Three edits change the counts of letters by no more than this.
constexpr std::size_t kFarthest = 6;

}  // namespace

SpellChecker::Letters SpellChecker::count_letters(const std::string& word) {
  Letters letters{};
  for (const unsigned char letter : word) {
    ++letters[absl::ascii_isalpha(letter)   ? absl::ascii_tolower(letter) - 'a'
              : absl::ascii_isdigit(letter) ? 26 + letter - '0'
                                            : 36 + letter % 12];
  }
  return letters;
}

SpellChecker::SpellChecker(std::vector<std::string> names) : names_(std::move(names)) {
  letters_.reserve(names_.size());
  for (const std::string& name : names_) letters_.push_back(count_letters(name));
}

const std::string& SpellChecker::suggest(const std::string& word) {
  const auto [answer, is_new] = answers_.try_emplace(word);
  if (!is_new || answers_.size() > kMostAnswers) return answer->second;

  const Letters typed = count_letters(word);
  std::array<std::vector<std::size_t>, kFarthest + 1> by_distance;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    unsigned distance = 0;
    for (std::size_t k = 0; k < typed.size(); ++k) distance += std::abs(typed[k] - letters_[i][k]);
    if (distance <= kFarthest) by_distance[distance].push_back(i);
  }
  std::vector<std::string> candidates;
  for (const std::vector<std::size_t>& positions : by_distance) {
    for (const std::size_t i : positions) {
      if (candidates.size() < kMostCandidates) candidates.push_back(names_[i]);
    }
  }
  return answer->second = text::suggest(word, candidates, "");
}

}  // namespace holm::text
