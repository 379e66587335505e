// One engine at one workload.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace holm::benchmarks {

struct Workload {
  std::string name;
  std::uint32_t entities = 1U << 20U;
  int plugins = 1;
  bool rollback = true;
  unsigned threads = 1;
};

class Contender {
 public:
  virtual ~Contender() = default;
  /// In seconds.
  virtual double tick() = 0;
  /// The sum of the 32-bit words of all values.
  virtual std::uint64_t checksum() = 0;
};

/// `engine` is "holm", or one that the program in peers/ knows.
std::unique_ptr<Contender> contender(const std::string& engine, const Workload& workload);

}  // namespace holm::benchmarks
