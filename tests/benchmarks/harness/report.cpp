#include "tests/benchmarks/harness/report.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace holm::benchmarks {
namespace {

/// To three digits.
std::string amount(double value, Unit unit = Unit::kSeconds) {
  const auto in = [&](double size, const char* name) {
    return value / size < 999 ? absl::StrFormat("%.3g %s", value / size, name)
                              : absl::StrFormat("%.0f %s", value / size, name);
  };
  constexpr double kMebibyte = 1 << 20;
  if (unit == Unit::kBytes) return value < 1000 ? in(1, "bytes") : in(kMebibyte, "MiB");
  if (std::abs(value) < 1e-3) return in(1e-6, "µs");
  return value < 1 ? in(1e-3, "ms") : in(1, "s");
}

}  // namespace

void Report::add(const Figure& figure) {
  const auto& [name, value, baseline, target, unit] = figure;
  const double judged = value / baseline.value_or(1);
  std::string row = absl::StrFormat("| %s | %s |", name, amount(value, unit));
  row += baseline ? absl::StrFormat(" %s | %.2f |", amount(*baseline, unit), judged) : " | |";
  if (target) {
    absl::StrAppend(&row, " ", baseline ? absl::StrCat(*target) : amount(*target, unit),
                    verdict(judged, *target));
  }
  print("| Measured | Median | Baseline | Ratio | Target |", row + " |");
}

void Report::add_comparison(const Comparison& comparison) {
  const auto& [name, holm, bevy, flecs, plain, targets] = comparison;
  // The plain loop removes and despawns by forgetting, in no time.
  const std::string to_plain = plain < 1e-5 ? "" : ratio_cell(holm / plain, targets.plain) + " ";
  print("| Work | Holm | Bevy | flecs | Plain loop | To the faster peer | To the plain loop |",
        absl::StrFormat("| %s | %s | %s | %s | %s | %s | %s|", name, amount(holm), amount(bevy),
                        amount(flecs), amount(plain),
                        ratio_cell(holm / std::min(bevy, flecs), targets.peer), to_plain));
}

void Report::add_growth(const Growth& growth) {
  const double own = growth.large / growth.small;
  const double plain = growth.plain_large / growth.plain_small;
  print("| Ten times as many | Before | After | Growth | The plain loop's growth |",
        absl::StrFormat("| %s | %s | %s | %.1f | %.1f%s |", growth.name, amount(growth.small),
                        amount(growth.large), own, plain, verdict(own, plain)));
}

const char* Report::verdict(double value, double target) {
  all_met_ &= value <= target;
  return value <= target ? "" : ", missed";
}

std::string Report::ratio_cell(double ratio, std::optional<double> target) {
  if (!target) return absl::StrFormat("%.2f", ratio);
  return absl::StrFormat("%.2f (%g%s)", ratio, *target, verdict(ratio, *target));
}

void Report::print(std::string_view heading, const std::string& row) {
  if (heading != heading_) {
    heading_ = heading;
    std::string rule = "|";
    for (auto columns = std::ranges::count(heading, '|'); columns > 1; --columns) rule += "---|";
    absl::PrintF("\n%s\n%s\n", heading, rule);
  }
  absl::PrintF("%s\n", row);
  std::fflush(stdout);
}

}  // namespace holm::benchmarks
