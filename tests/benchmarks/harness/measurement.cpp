#include "tests/benchmarks/harness/measurement.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <stdexcept>
#include <string>

namespace holm::benchmarks {

double seconds_of(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

Sampler timed(Work work) {
  return [work = std::move(work)] { return seconds_of(work); };
}

double median(Samples samples) {
  const auto middle = samples.begin() + (std::ssize(samples) / 2);
  std::ranges::nth_element(samples, middle);
  return *middle;
}

double mean(const Samples& samples) {
  return std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

std::vector<Samples> take_turns(const std::vector<Sampler>& samplers, Turns turns) {
  std::vector<Samples> samples(samplers.size());
  for (int round = 0; round < turns.rounds; ++round) {
    for (std::size_t n = 0; n < samplers.size(); ++n) {
      for (int call = 0; call < turns.calls; ++call) samples[n].push_back(samplers[n]());
    }
  }
  return samples;
}

std::vector<double> medians_of(const std::vector<Sampler>& samplers, Turns turns) {
  std::vector<double> medians(samplers.size());
  std::ranges::transform(take_turns(samplers, turns), medians.begin(), median);
  return medians;
}

void require(bool condition, std::string_view otherwise) {
  if (!condition) throw std::runtime_error(std::string(otherwise));
}

}  // namespace holm::benchmarks
