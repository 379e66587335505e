// Errors in a game's files, or in what was typed on the command line.
#pragma once

#include <string>
#include <vector>

#include "tools/game/text/text_library.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {

/// An Error that still has its parts, for those who list them.
class DiagnosticError : public Error {
 public:
  explicit DiagnosticError(std::vector<Diagnostic> all);

  std::vector<Diagnostic> diagnostics;
};

/// Gathers errors, so that one report names them all.
class ErrorList {
 public:
  /// Past this many, nobody reads on: add() throws the report.
  static constexpr std::size_t kMost = 30;

  /// `message` is "cause; way out".
  void add(const Place& place, const std::string& message);
  void add(Diagnostic error);
  /// Lines that name their own places. They count as one error.
  void add_report(std::string lines) { add({.cause = std::move(lines)}); }

  [[nodiscard]] std::size_t count() const { return all_.size(); }

  /// Throws the report, unless there is no error.
  void raise() const;

 private:
  std::vector<Diagnostic> all_;
};

}  // namespace holm::tools
