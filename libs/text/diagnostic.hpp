// An error or a warning with a place. It reads "file:line: cause; suggestion".
#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

namespace holm::text {

struct Place {
  /// Relative to the game's folder, if it is inside. Empty for a text that is in no file.
  std::string file;
  std::size_t line = 1;
  /// The rest tells what on the line is meant, and is not compared. The bytes, as far as known:
  std::size_t offset = std::string::npos;
  std::size_t end = std::string::npos;
  /// Only within a condition: in characters, from 1.
  std::size_t column = 0;

  /// "file:line".
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Place& other) const {
    return std::tie(file, line) <=> std::tie(other.file, other.line);
  }
  bool operator==(const Place& other) const { return line == other.line && file == other.file; }
};

struct Diagnostic {
  Place place;
  /// "syntax", "definition" (of a schema, word or reference), "schema", "duplicate", "reference",
  /// "asset", "condition" or "game".
  std::string kind;
  std::string cause;
  std::string suggestion;
  bool is_warning = false;  ///< The game is usable all the same.
  std::string output;       ///< What the program that failed has printed, if one did.

  /// `message` is "cause; way out", here and below.
  static Diagnostic of(Place place, std::string kind, const std::string& message);

  [[nodiscard]] std::string message() const;
  /// With the place, and without the output.
  [[nodiscard]] std::string text() const;
};

class Diagnostics {
 public:
  void add(Place place, std::string kind, const std::string& message);
  void warn(Place place, std::string kind, const std::string& message);
  void add(Diagnostic diagnostic);

  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }
  /// How many are not warnings.
  [[nodiscard]] std::size_t error_count() const { return error_count_; }
  /// The first `most` errors, one to a line, and how many more there are.
  [[nodiscard]] std::string report(std::size_t most = 30) const;

  /// By file and line, without repeats.
  void sort();

 private:
  std::vector<Diagnostic> all_;
  std::size_t error_count_ = 0;
};

}  // namespace holm::text
