// One engine at one workload. All engines play the same ticks, and must come to the same world.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <thread>

namespace holm::benchmarks {

inline constexpr std::uint32_t kMi = 1U << 20U;

struct Workload {
  /// See ../workloads/rules.hpp.
  std::string name;
  std::uint32_t entities = kMi;
  std::uint32_t plugins = 1;
  bool rollback = true;
  /// Above 1, loops are parallel.
  unsigned threads = 1;
  /// The peers know only the defaults of these three.
  std::uint32_t archetypes = 1000;
  std::uint32_t counters = 20;
  std::uint32_t systems_per_counter = 5;
};

class Engine {
 public:
  virtual ~Engine() = default;
  /// Returns the seconds that it took.
  virtual double tick() = 0;
  /// The sum of the 32-bit words of all values, but for ids, of which each engine has its own.
  virtual std::uint64_t checksum() = 0;
  /// What it does between frames.
  virtual void wait(std::chrono::nanoseconds time) { std::this_thread::sleep_for(time); }
  /// Returns once it has done all that it does in the background after a start.
  virtual void settle() {}
};

std::unique_ptr<Engine> holm_engine(const Workload& workload);
/// "bevy" or "flecs", in a process of the program in ../peers.
std::unique_ptr<Engine> peer_engine(const std::string& name, const Workload& workload);

inline std::uint64_t sum_of_words(std::span<const std::byte> bytes) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint32_t)) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof(word));
    sum += word;
  }
  return sum;
}

}  // namespace holm::benchmarks
