// Mistakes in a game's files. Each reads "file:line: cause; way out".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "libs/content/problems.hpp"
#include "libs/text/wording.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {

/// One with no file stands for what was typed on the command line.
using content::Place;

using content::quote;
using content::quote_all;
using content::suggest;
using content::suggest_or_list;

struct Mistake {
  /// Each names its own place.
  std::string lines;
  /// What the program that failed has printed, if one did.
  std::string output = {};
};

/// An Error that still has its parts, for those who list them.
class Mistaken : public Error {
 public:
  explicit Mistaken(std::vector<Mistake> all);

  std::vector<Mistake> mistakes;
};

/// Gathers mistakes, so that one report names them all.
class Mistakes {
 public:
  /// Past this many, nobody reads on: add() throws the report.
  static constexpr std::size_t kMost = 30;

  void add(const Place& place, const std::string& message);
  void add(Mistake mistake);
  /// Lines that name their own places. They count as one mistake.
  void add_report(std::string lines) { add({std::move(lines)}); }
  [[nodiscard]] std::size_t count() const { return all_.size(); }

  /// Throws the report, unless there is no mistake.
  void raise() const;

 private:
  std::vector<Mistake> all_;
};

}  // namespace holm::tools
