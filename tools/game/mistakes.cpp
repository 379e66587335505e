#include "tools/game/mistakes.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace holm::tools {
namespace {

void append_mistake(std::string* out, const Mistake& mistake) {
  *out += mistake.output.empty() ? mistake.lines
                                 : absl::StrCat(mistake.output, "\n", mistake.lines, "; see above");
}

}  // namespace

Mistaken::Mistaken(std::vector<Mistake> all)
    : Error(absl::StrJoin(all, "\n", append_mistake)), mistakes(std::move(all)) {}

void Mistakes::add(const Place& place, const std::string& message) {
  add_report(place.file.empty() ? message : absl::StrCat(place.text(), ": ", message));
}

void Mistakes::add(Mistake mistake) {
  if (all_.size() == kMost) {
    all_.push_back({absl::StrCat("there are more mistakes; these are the first ", kMost)});
    raise();
  }
  all_.push_back(std::move(mistake));
}

void Mistakes::raise() const {
  if (!all_.empty()) throw Mistaken(all_);
}

}  // namespace holm::tools
