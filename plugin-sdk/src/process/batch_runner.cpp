#include "process/batch_runner.hpp"

#include <atomic>
#include <chrono>
#include <stdexcept>

#include "data/heap.hpp"
#include "holm/layout/constants.hpp"
#include "holm/v1/plugin.pb.h"

namespace holm::detail {
namespace {

bool has_output(const v1::Done& done) {
  return done.commands_size() > 0 || done.has_steering() || !done.transactions().empty() ||
         !done.written().empty() || !is_local_heap_unused();
}

}  // namespace

BatchRunner::BatchRunner() = default;
BatchRunner::~BatchRunner() = default;

void BatchRunner::execute(const v1::Batch& batch, std::deque<System>& systems, Run& run,
                          std::byte* outbox, v1::Done& done) {
  using Clock = std::chrono::steady_clock;
  const std::atomic_ref progress(
      *reinterpret_cast<std::uint64_t*>(outbox + layout::kProgressOffset));
  nanoseconds_.clear();
  auto whole = batch.runs().begin();
  Clock::time_point start = Clock::now();
  for (int nth = 0;; ++nth) {
    const std::uint32_t system = batch.systems(nth);
    const bool is_whole = whole != batch.runs().end() && whole->system() == system;
    const v1::Run& request = is_whole ? *whole++ : repeat(batch, nth);
    if (is_whole && request.keep()) keep(request);
    progress.store(request.id(), std::memory_order_relaxed);
    run.execute(systems.at(system), request, done);
    if (nth + 1 == batch.systems_size() || has_output(done)) break;
    const Clock::time_point now = Clock::now();
    nanoseconds_.push_back(std::chrono::nanoseconds(now - std::exchange(start, now)).count());
  }
  done.mutable_earlier_nanoseconds()->Add(nanoseconds_.begin(), nanoseconds_.end());
}

void BatchRunner::keep(const v1::Run& request) {
  if (request.system() >= kept_.size()) kept_.resize(request.system() + 1);
  auto& kept = kept_[request.system()] = std::make_unique<v1::Run>(request);
  for (v1::Matches& matches : *kept->mutable_queries()) {
    v1::Matches().Swap(&matches);
    matches.set_unchanged(true);
  }
}

const v1::Run& BatchRunner::repeat(const v1::Batch& batch, int nth) {
  v1::Run* const kept = kept_.at(batch.systems(nth)).get();
  if (kept == nullptr) throw std::runtime_error("the kernel repeats a run that it has not sent");
  kept->set_id(batch.id() + nth);
  kept->set_tick(batch.tick());
  kept->set_slots(batch.slots());
  kept->set_random(batch.randoms(nth));
  return *kept;
}

}  // namespace holm::detail
