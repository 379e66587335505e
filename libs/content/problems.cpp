#include "libs/content/problems.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>

namespace holm::content {

std::string Place::text() const { return absl::StrCat(file, ":", line); }

Problem Problem::of(Place place, std::string kind, const std::string& message) {
  // What users wrote is in quotes, and may have a semicolon of its own.
  bool quoted = false;
  std::size_t end = 0;
  for (; end < message.size() && (quoted || message.compare(end, 2, "; ") != 0); ++end) {
    if (message[end] == '"') quoted = !quoted;
    if (quoted && message[end] == '\\') ++end;
  }
  return {std::move(place), std::move(kind), message.substr(0, end),
          message.substr(std::min(end + 2, message.size()))};
}

std::string Problem::text() const {
  return absl::StrCat(place.file.empty() ? "" : place.text() + ": ", is_warning ? "warning: " : "",
                      cause, suggestion.empty() ? "" : "; ", suggestion);
}

void Problems::add(Place place, std::string kind, const std::string& message) {
  add(Problem::of(std::move(place), std::move(kind), message));
}

void Problems::warn(Place place, std::string kind, const std::string& message) {
  Problem problem = Problem::of(std::move(place), std::move(kind), message);
  problem.is_warning = true;
  add(std::move(problem));
}

void Problems::add(Problem problem) {
  if (!problem.is_warning) ++faults_;
  all_.push_back(std::move(problem));
}

std::string Problems::report(std::size_t most) const {
  std::string lines;
  std::size_t listed = 0;
  for (const Problem& problem : all_) {
    if (problem.is_warning) continue;
    if (listed > 0) lines += '\n';
    if (listed++ == most) {
      return absl::StrCat(lines, "and ", faults_ - most, " more; `holm check` lists them all");
    }
    lines += problem.text();
  }
  return lines;
}

void Problems::sort() {
  std::ranges::stable_sort(all_, {}, &Problem::place);
  std::set<std::string> seen;
  std::erase_if(all_, [&](const Problem& problem) { return !seen.insert(problem.text()).second; });
  faults_ = std::ranges::count(all_, false, &Problem::is_warning);
}

}  // namespace holm::content
