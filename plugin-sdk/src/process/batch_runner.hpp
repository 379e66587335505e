#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "process/run.hpp"

namespace holm::v1 {
class Batch;
}

namespace holm::detail {

/// Does the runs of a v1::Batch, and keeps those that later batches repeat.
class BatchRunner {
 public:
  BatchRunner();
  ~BatchRunner();

  /// Throws what a system throws.
  void execute(const v1::Batch& batch, std::deque<System>& systems, Run& run, std::byte* outbox,
               v1::Done& done);

 private:
  void keep(const v1::Run& request);
  const v1::Run& repeat(const v1::Batch& batch, int nth);

  std::vector<std::unique_ptr<v1::Run>> kept_;  ///< By system.
  std::vector<std::uint64_t> nanoseconds_;
};

}  // namespace holm::detail
