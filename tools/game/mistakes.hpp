// Mistakes in a game's files. Each reads "file:line: cause; way out".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace holm::tools {

struct Place {
  /// Relative to the game's folder, if it is inside. Empty for what was typed on the command line.
  std::string file;
  std::size_t line = 1;

  /// "file:line".
  [[nodiscard]] std::string text() const;
};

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

/// In double quotes, on one line, and cut short if it is long.
std::string quote(std::string_view text);

/// `"a", "b" and "c"`, cut short if there are many.
std::string quote_all(const std::vector<std::string>& words);

/// `did you mean "x"?` if one of `known` is close to `word`; otherwise `fallback`.
std::string suggest(std::string_view word, const std::vector<std::string>& known,
                    const std::string& fallback);

/// As suggest(), falling back on `the <plural> are "a" and "b"`.
std::string suggest_or_list(std::string_view word, const std::vector<std::string>& known,
                            const std::string& plural);

}  // namespace holm::tools
