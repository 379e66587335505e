#include "tests/benchmarks/measurement.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "absl/strings/str_format.h"

namespace holm::benchmarks {
namespace {

std::string time_text(double seconds) {
  if (seconds < 1e-3) return absl::StrFormat("%.1f us", seconds * 1e6);
  return seconds < 1 ? absl::StrFormat("%.2f ms", seconds * 1e3)
                     : absl::StrFormat("%.2f s", seconds);
}

void print_row(const std::string& name, const std::string& time, const std::string& baseline,
               const std::string& ratio, const std::string& target, const std::string& verdict) {
  absl::PrintF("%-44s %10s %10s %6s %9s  %s\n", name, time, baseline, ratio, target, verdict);
  std::fflush(stdout);
}

}  // namespace

double seconds_of(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

double median(std::vector<double> samples) {
  const auto middle = samples.begin() + (std::ssize(samples) / 2);
  std::ranges::nth_element(samples, middle);
  return *middle;
}

std::vector<double> interleaved(const std::vector<Work>& works, int rounds, int calls) {
  std::vector<std::vector<double>> samples(works.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t work = 0; work < works.size(); ++work) {
      for (int call = 0; call < calls; ++call) samples[work].push_back(seconds_of(works[work]));
    }
  }
  std::vector<double> medians(works.size());
  std::ranges::transform(samples, medians.begin(), median);
  return medians;
}

void require(bool condition, std::string_view otherwise) {
  if (!condition) throw std::runtime_error(std::string(otherwise));
}

void print_heading() { print_row("", "median", "baseline", "ratio", "target", ""); }

void print(const Result& result) {
  const std::string verdict = result.is_met() ? "met" : "MISSED";
  if (result.baseline) {
    print_row(result.name, time_text(result.seconds), time_text(*result.baseline),
              absl::StrFormat("%.2f", result.seconds / *result.baseline),
              absl::StrFormat("%.2f", result.target), verdict);
  } else {
    print_row(result.name, time_text(result.seconds), "", "", time_text(result.target), verdict);
  }
}

}  // namespace holm::benchmarks
