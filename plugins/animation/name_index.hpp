#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "libs/text/wording.hpp"
#include "report_once.hpp"

/// The places of a file's clips, nodes or tags, by their names.
class NameIndex {
 public:
  /// The `items` each have a `name`, and outlive the index.
  template <class Items>
  NameIndex(std::string file, std::string noun, const Items& items)
      : file_(std::move(file)), noun_(std::move(noun)) {
    for (const auto& item : items) {
      places_.emplace(item.name, names_.size());
      names_.push_back(item.name);
    }
  }

  /// -1 if there is none.
  [[nodiscard]] int find(std::string_view name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? -1 : found->second;
  }

  /// The same, with a message.
  [[nodiscard]] int require(std::string_view name) const {
    const int place = find(name);
    if (place >= 0) return place;
    const std::string cause = file_ + " has no " + noun_ + " " + holm::text::quote(name);
    report_once(cause, [&] {
      return cause + "; " + holm::text::suggest_or_list(name, names_, noun_ + "s");
    });
    return place;
  }

 private:
  std::string file_;
  std::string noun_;
  std::vector<std::string> names_;
  std::unordered_map<std::string_view, int> places_;
};
