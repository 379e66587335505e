#include "libs/content/conditions/lookup.hpp"

#include <algorithm>

#include "libs/content/conditions/built_ins.hpp"
#include "libs/content/conditions/spelling.hpp"
#include "libs/content/text_library.hpp"

namespace holm::content::conditions {
namespace {

// The word's path with the ids that `use` has in their places.
std::string spell_like(const Word& word, const Expression& use) {
  std::vector<Step> path;
  for (std::size_t i = 0; i < word.path.size(); ++i) {
    const bool borrow = word.path[i].empty() && i < use.path.size();
    path.push_back({borrow ? use.path[i].name : word.path[i].empty() ? "ID" : word.path[i]});
  }
  return spell_path(path);
}

bool ends_at_an_id(const Word& word, const Expression& use) {
  const std::size_t last = use.path.size() - 1;
  return last < word.path.size() && word.path[last].empty() && word.path[0] == use.path[0].name;
}

}  // namespace

std::shared_ptr<const Word> find_word(const Vocabulary& vocabulary, const Expression& use) {
  const auto fits = [](const std::string& name, const Step& step) {
    return name.empty() || name == step.name;
  };
  for (const auto& word : vocabulary.words()) {
    if (std::ranges::equal(word->path, use.path, fits)) return word;
  }
  return nullptr;
}

std::string suggest_word(const Vocabulary& vocabulary, const Expression& use,
                         std::string_view following) {
  std::vector<std::string> near = {"true", "false"};
  std::vector<std::string> all;
  std::vector<std::string> family;
  for (const BuiltIn& built_in : built_ins()) near.emplace_back(built_in.name);
  for (const auto& word : vocabulary.words()) {
    if (following.starts_with('-') && ends_at_an_id(*word, use)) {
      std::vector<Step> path = use.path;
      while (following.starts_with('-')) {
        const std::string_view part =
            following.substr(0, leading_name(following.substr(1)).size() + 1);
        path.back().name += part;
        following.remove_prefix(part.size());
      }
      return "an id with a dash goes in brackets: " + spell_path(path);
    }
    if (use.path.size() == 1 && std::ranges::count(word->type.names, use.path[0].name) > 0) {
      return "the name of a value goes in quotes: " + spell_string(use.path[0].name);
    }
    near.push_back(spell_like(*word, use));
    all.push_back(word->spelling);
    if (word->path[0] == use.path[0].name) family.push_back(word->spelling);
  }
  const std::vector<std::string>& listed = family.empty() ? all : family;
  return suggest(spell_path(use.path), near,
                 listed.empty() ? "a package adds words in its schemas/words.json"
                                : "the game has " + quote_all(listed));
}

}  // namespace holm::content::conditions
