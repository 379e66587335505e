// Timing. All times are in seconds.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace holm::benchmarks {

using Work = std::function<void()>;
/// Does something once, and returns the time of the part that counts.
using Sampler = std::function<double()>;
using Samples = std::vector<double>;

struct Turns {
  int rounds;
  /// In a row, in each round.
  int calls;
};

double seconds_of(const Work& work);
Sampler timed(Work work);

double median(Samples samples);
double mean(const Samples& samples);

/// The samples of each. They take turns, so a change in the machine's speed meets them all alike.
std::vector<Samples> take_turns(const std::vector<Sampler>& samplers, Turns turns);
/// The median of each one's samples.
std::vector<double> medians_of(const std::vector<Sampler>& samplers, Turns turns);

/// Throws std::runtime_error: the time of a wrong result means nothing.
void require(bool condition, std::string_view otherwise);

}  // namespace holm::benchmarks
