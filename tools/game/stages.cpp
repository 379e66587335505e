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
  explicit Merger(ErrorList& errors) : errors_(errors) {}

  void add(const std::vector<LocatedText>& list) {
    ++lists_;
    for (auto word = list.begin(); word != list.end(); ++word) {
      const LocatedText* previous = word == list.begin() ? nullptr : &*std::prev(word);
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

  Position before_first_known(const std::vector<LocatedText>& list) {
    for (const LocatedText& word : list) {
      if (stages_.contains(word.text)) return std::ranges::find(order_, word.text);
    }
    return order_.end();
  }

  void constrain(const LocatedText& first, const LocatedText& second) {
    std::vector<std::string> order;
    std::set<std::string> ahead;
    visit(first.text, ahead, order);
    if (!ahead.contains(second.text)) {
      stages_.at(second.text).follows.push_back(first.text);
      return;
    }
    errors_.add(second.place,
                absl::StrCat("the stage ", quote(second.text), " cannot follow ", quote(first.text),
                             ", since an earlier list puts it first; swap the two"));
  }

  void visit(const std::string& name, std::set<std::string>& seen,
             std::vector<std::string>& order) const {
    if (!seen.insert(name).second) return;
    for (const std::string& earlier : stages_.at(name).follows) visit(earlier, seen, order);
    order.push_back(name);
  }

  ErrorList& errors_;
  int lists_ = 0;
  std::vector<std::string> order_;
  std::map<std::string, Stage> stages_;
};

StageList read_list(const Setting* names, const Setting* default_stage, ErrorList& errors) {
  StageList list;
  if (default_stage != nullptr) list.default_stage = default_stage->word();
  if (names == nullptr) return list;
  for (LocatedText& word : names->words()) {
    if (!is_stage_name(word.text)) {
      errors.add(word.place,
                 quote(word.text) + " is not a stage name; use letters, digits, '-' and '_'");
    } else if (std::ranges::count(list.names, word.text, &LocatedText::text) > 0) {
      errors.add(word.place,
                 absl::StrCat("the stage ", quote(word.text), " is listed twice; keep one"));
    } else {
      list.names.push_back(std::move(word));
    }
  }
  return list;
}

// A name belongs to the kind of stage that had it first.
std::vector<LocatedText> claim(std::vector<LocatedText> names, const std::string& kind,
                               std::map<std::string, std::string>& kinds, ErrorList& errors) {
  std::erase_if(names, [&](const LocatedText& word) {
    const std::string& first = kinds.emplace(word.text, kind).first->second;
    if (first == kind) return false;
    errors.add(word.place,
               absl::StrCat(quote(word.text), " is a ", first, " stage; move it to ", quote(first),
                            ", or give the ", kind, " stage another name"));
    return true;
  });
  return names;
}

void choose_default(const StageList& list, const std::string& kind, StageOrder& order,
                    ErrorList& errors) {
  if (!list.default_stage) return;
  const auto& [name, place] = *list.default_stage;
  if (std::ranges::count(order.names, name) > 0) {
    order.default_stage = name;
  } else {
    errors.add(place, absl::StrCat("no ", kind, " stage ", quote(name), "; ",
                                   suggest_or_list(name, order.names, kind + " stages")));
  }
}

}  // namespace

StageTable read_stages(const Setting& file, ErrorList& errors) {
  const Setting* table = file.find("stages");
  if (table == nullptr) return {};
  table->allow_only({"fixed", "default", "frame", "frame_default"});
  return {.fixed = read_list(table->find("fixed"), table->find("default"), errors),
          .frame = read_list(table->find("frame"), table->find("frame_default"), errors)};
}

Stages merge_stages(std::span<const StageTable> tables, ErrorList& errors) {
  Merger fixed(errors);
  Merger frame(errors);
  std::map<std::string, std::string> kinds;
  for (const StageTable& table : tables) {
    fixed.add(claim(table.fixed.names, "fixed", kinds, errors));
    frame.add(claim(table.frame.names, "frame", kinds, errors));
  }
  Stages stages{.fixed = {fixed.sorted()}, .frame = {frame.sorted()}};
  for (const StageTable& table : tables) {
    choose_default(table.fixed, "fixed", stages.fixed, errors);
    choose_default(table.frame, "frame", stages.frame, errors);
  }
  return stages;
}

}  // namespace holm::tools
