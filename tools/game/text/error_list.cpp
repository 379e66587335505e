#include "tools/game/text/error_list.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace holm::tools {
namespace {

void append_diagnostic(std::string* out, const Diagnostic& error) {
  *out += error.output.empty() ? error.text()
                               : absl::StrCat(error.output, "\n", error.text(), "; see above");
}

}  // namespace

DiagnosticError::DiagnosticError(std::vector<Diagnostic> all)
    : Error(absl::StrJoin(all, "\n", append_diagnostic)), diagnostics(std::move(all)) {}

void ErrorList::add(const Place& place, const std::string& message) {
  add(Diagnostic::of(place, "game", message));
}

void ErrorList::add(Diagnostic error) {
  if (all_.size() == kMost) {
    all_.push_back({.cause = absl::StrCat("there are more errors; these are the first ", kMost)});
    raise();
  }
  all_.push_back(std::move(error));
}

void ErrorList::raise() const {
  if (!all_.empty()) throw DiagnosticError(all_);
}

}  // namespace holm::tools
