// Mistakes in a game's files. Each reads "file:line: cause; way out".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/content/library/problems.hpp"
#include "plugins/content/library/text/wording.hpp"

namespace holm::tools {

/// One with no file stands for what was typed on the command line.
using content::Place;

using content::quote;
using content::quote_all;
using content::suggest;
using content::suggest_or_list;

/// Gathers mistakes, so that one report names them all.
class Mistakes {
 public:
  /// Past this many, nobody reads on: add() throws the report.
  static constexpr std::size_t kMost = 30;

  void add(const Place& place, const std::string& message);
  /// Lines that name their own places, such as a compiler's. They count as one mistake.
  void add_report(std::string lines);
  [[nodiscard]] std::size_t count() const { return lines_.size(); }

  /// Throws the report as an Error, unless there is no mistake.
  void raise() const;

 private:
  std::vector<std::string> lines_;
};

}  // namespace holm::tools
