#include "libs/text/diagnostic.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>

namespace holm::text {

std::string Place::text() const { return absl::StrCat(file, ":", line); }

Diagnostic Diagnostic::of(Place place, std::string kind, const std::string& message) {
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

std::string Diagnostic::message() const {
  return absl::StrCat(cause, suggestion.empty() ? "" : "; ", suggestion);
}

std::string Diagnostic::text() const {
  return absl::StrCat(place.file.empty() ? "" : place.text() + ": ", is_warning ? "warning: " : "",
                      message());
}

void Diagnostics::add(Place place, std::string kind, const std::string& message) {
  add(Diagnostic::of(std::move(place), std::move(kind), message));
}

void Diagnostics::warn(Place place, std::string kind, const std::string& message) {
  Diagnostic diagnostic = Diagnostic::of(std::move(place), std::move(kind), message);
  diagnostic.is_warning = true;
  add(std::move(diagnostic));
}

void Diagnostics::add(Diagnostic diagnostic) {
  if (!diagnostic.is_warning) ++error_count_;
  all_.push_back(std::move(diagnostic));
}

std::string Diagnostics::report(std::size_t most) const {
  std::string lines;
  std::size_t listed = 0;
  for (const Diagnostic& diagnostic : all_) {
    if (diagnostic.is_warning) continue;
    if (listed > 0) lines += '\n';
    if (listed++ == most) {
      return absl::StrCat(lines, "and ", error_count_ - most, " more; `holm check` lists them all");
    }
    lines += diagnostic.text();
  }
  return lines;
}

void Diagnostics::sort() {
  std::ranges::stable_sort(all_, {}, &Diagnostic::place);
  std::set<std::string> seen;
  std::erase_if(
      all_, [&](const Diagnostic& diagnostic) { return !seen.insert(diagnostic.text()).second; });
  error_count_ = std::ranges::count(all_, false, &Diagnostic::is_warning);
}

}  // namespace holm::text
