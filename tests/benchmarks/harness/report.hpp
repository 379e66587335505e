#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace holm::benchmarks {

enum class Unit : std::uint8_t { kSeconds, kBytes };

struct Figure {
  std::string name;
  double value = 0;
  std::optional<double> baseline = {};
  /// The highest ratio to the baseline, or without one the highest value.
  std::optional<double> target = {};
  Unit unit = Unit::kSeconds;
};

/// The highest ratios of Holm's time to the faster peer's and to the plain loop's.
struct Targets {
  std::optional<double> peer = {};
  std::optional<double> plain = {};
};

/// The time of the same tick in each engine.
struct Comparison {
  std::string name;
  double holm = 0, bevy = 0, flecs = 0, plain = 0;
  Targets targets;
};

/// A tick before and after something has grown tenfold. The target is the plain loop's growth.
struct Growth {
  std::string name;
  double small = 0, large = 0, plain_small = 0, plain_large = 0;
};

/// Prints results as the rows of the tables in docs/performance.md.
class Report {
 public:
  void add(const Figure& figure);
  void add_comparison(const Comparison& comparison);
  void add_growth(const Growth& growth);

  [[nodiscard]] bool all_met() const { return all_met_; }

 private:
  /// What follows a target in its cell.
  const char* verdict(double value, double target);
  std::string ratio_cell(double ratio, std::optional<double> target);
  void print(std::string_view heading, const std::string& row);

  std::string_view heading_;
  bool all_met_ = true;
};

}  // namespace holm::benchmarks
