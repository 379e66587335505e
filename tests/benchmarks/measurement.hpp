// Timing, and the table of results. All times are in seconds.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holm::benchmarks {

using Work = std::function<void()>;

double seconds_of(const Work& work);
double median(std::vector<double> samples);

/// The median time of one call of each of `works`. They take turns, `rounds` times, at `calls`
/// calls in a row, so a change in the machine's speed meets them all alike. Each is called `rounds`
/// times `calls` times in all.
std::vector<double> interleaved(const std::vector<Work>& works, int rounds, int calls);

/// Throws std::runtime_error: the time of a wrong result means nothing.
void require(bool condition, std::string_view otherwise);

struct Result {
  std::string name;
  double seconds = 0;
  /// With a baseline, `target` is the highest ratio to it; without, the longest time.
  double target = 0;
  std::optional<double> baseline = {};

  [[nodiscard]] bool is_met() const { return seconds / baseline.value_or(1) <= target; }
};

void print_heading();
void print(const Result& result);

}  // namespace holm::benchmarks
