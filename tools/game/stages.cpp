#include "tools/game/stages.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <set>

namespace holm::tools {
namespace {

bool is_stage_name(const std::string& name) {
  return !name.empty() && std::ranges::all_of(name, [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '-' || letter == '_';
  });
}

class Merger {
 public:
  explicit Merger(Mistakes& mistakes) : mistakes_(mistakes) {}

  void add(const std::vector<Word>& list) {
    ++lists_;
    for (auto word = list.begin(); word != list.end(); ++word) {
      const Word* previous = word == list.begin() ? nullptr : &*std::prev(word);
      if (!stages_.contains(word->text)) {
        order_.insert(previous != nullptr ? after(previous->text) : before_first_known(list),
                      word->text);
        stages_[word->text].list = lists_;
      }
      if (previous != nullptr) constrain(*previous, *word);
    }
  }

  /// Moves a stage only where a list demands it.
  [[nodiscard]] std::vector<std::string> sorted() const {
    std::vector<std::string> order;
    std::set<std::string> seen;
    for (const std::string& name : order_) visit(name, seen, order);
    return order;
  }

 private:
  struct Stage {
    int list = 0;  ///< The one that brought it.
    std::vector<std::string> follows;
  };
  using Position = std::vector<std::string>::iterator;

  // Stages that other lists put after the same anchor stay ahead, as their packages do.
  Position after(const std::string& anchor) {
    const int list = stages_.at(anchor).list;
    return std::find_if(std::next(std::ranges::find(order_, anchor)), order_.end(),
                        [&](const std::string& name) {
                          return stages_.at(name).list <= list || stages_.at(name).list == lists_;
                        });
  }

  Position before_first_known(const std::vector<Word>& list) {
    for (const Word& word : list) {
      if (stages_.contains(word.text)) return std::ranges::find(order_, word.text);
    }
    return order_.end();
  }

  void constrain(const Word& first, const Word& second) {
    std::vector<std::string> order;
    std::set<std::string> ahead;
    visit(first.text, ahead, order);
    if (!ahead.contains(second.text)) {
      stages_.at(second.text).follows.push_back(first.text);
      return;
    }
    mistakes_.add(
        second.place,
        absl::StrCat("the stage ", quote(second.text), " cannot follow ", quote(first.text),
                     ", since an earlier list puts it first; swap the two"));
  }

  void visit(const std::string& name, std::set<std::string>& seen,
             std::vector<std::string>& order) const {
    if (!seen.insert(name).second) return;
    for (const std::string& earlier : stages_.at(name).follows) visit(earlier, seen, order);
    order.push_back(name);
  }

  Mistakes& mistakes_;
  int lists_ = 0;
  std::vector<std::string> order_;
  std::map<std::string, Stage> stages_;
};

}  // namespace

StageList read_stages(const Setting& file, Mistakes& mistakes) {
  StageList list;
  const Setting* table = file.find("stages");
  if (table == nullptr) return list;
  table->allow_only({"fixed", "default"});
  if (const Setting* value = table->find("default")) list.default_stage = value->word();
  if (const Setting* value = table->find("fixed")) {
    for (Word& word : value->words()) {
      if (!is_stage_name(word.text)) {
        mistakes.add(word.place,
                     quote(word.text) + " is not a stage name; use letters, digits, '-' and '_'");
      } else if (std::ranges::count(list.fixed, word.text, &Word::text) > 0) {
        mistakes.add(word.place,
                     absl::StrCat("the stage ", quote(word.text), " is listed twice; keep one"));
      } else {
        list.fixed.push_back(std::move(word));
      }
    }
  }
  return list;
}

Stages merge_stages(std::span<const StageList> lists, Mistakes& mistakes) {
  Merger merger(mistakes);
  for (const StageList& list : lists) merger.add(list.fixed);
  Stages stages{.fixed = merger.sorted()};
  for (const StageList& list : lists) {
    if (!list.default_stage) continue;
    const auto& [name, place] = *list.default_stage;
    if (std::ranges::count(stages.fixed, name) > 0) {
      stages.default_stage = name;
    } else {
      mistakes.add(place, absl::StrCat("no stage ", quote(name), "; ",
                                       suggest_or_list(name, stages.fixed, "stages")));
    }
  }
  return stages;
}

}  // namespace holm::tools
