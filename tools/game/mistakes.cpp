#include "tools/game/mistakes.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/os/error.hpp"

namespace holm::tools {

void Mistakes::add(const Place& place, const std::string& message) {
  add_report(place.file.empty() ? message : absl::StrCat(place.text(), ": ", message));
}

void Mistakes::add_report(std::string lines) {
  if (lines_.size() == kMost) {
    lines_.push_back(absl::StrCat("there are more mistakes; these are the first ", kMost));
    raise();
  }
  lines_.push_back(std::move(lines));
}

void Mistakes::raise() const {
  if (!lines_.empty()) throw Error(absl::StrJoin(lines_, "\n"));
}

}  // namespace holm::tools
