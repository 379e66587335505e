// What is wrong in a game's content. Each problem reads "file:line: cause; way out".
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace holm::content {

struct Place {
  std::string file;  ///< Relative to the game's folder, if it is inside.
  std::size_t line = 1;
  /// In bytes, or npos for a whole file. It tells what on the line is meant, and is not compared.
  std::size_t offset = std::string::npos;

  /// "file:line".
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Place& other) const {
    return std::tie(file, line) <=> std::tie(other.file, other.line);
  }
  bool operator==(const Place& other) const { return line == other.line && file == other.file; }
};

struct Problem {
  Place place;
  /// "syntax", "definition" (of a schema, word or reference), "schema", "duplicate", "reference",
  /// "asset" or "condition".
  std::string kind;
  std::string cause;
  std::string suggestion;
  bool is_warning = false;  ///< The content is usable all the same.

  /// `message` is "cause; way out", here and below.
  static Problem of(Place place, std::string kind, const std::string& message);
  [[nodiscard]] std::string text() const;
};

class Problems {
 public:
  void add(Place place, std::string kind, const std::string& message);
  void warn(Place place, std::string kind, const std::string& message);
  void add(Problem problem);

  [[nodiscard]] const std::vector<Problem>& all() const { return all_; }
  /// How many are more than warnings.
  [[nodiscard]] std::size_t faults() const { return faults_; }
  /// The first `most` faults, one to a line, and how many more there are.
  [[nodiscard]] std::string report(std::size_t most = 30) const;

  /// By file and line, without repeats.
  void sort();

 private:
  std::vector<Problem> all_;
  std::size_t faults_ = 0;
};

/// Why a change to the files was not made. Its text is whole lines, fit to print.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace holm::content
