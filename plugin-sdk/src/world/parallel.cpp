#include "world/parallel.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "holm/world/detail/parallel.hpp"
#include "world/thread_pool.hpp"

namespace holm::detail {
namespace {

struct Watchpoint {
  std::span<const std::byte> bytes;
  std::string_view what;
};

std::vector<Watchpoint> watchpoints;

/// While it lives, shared state must not change.
class ParallelSection {
 public:
  ParallelSection() {
    for (const Watchpoint& watchpoint : watchpoints) {
      before_.insert(before_.end(), watchpoint.bytes.begin(), watchpoint.bytes.end());
    }
    in_parallel = true;
  }
  ParallelSection(const ParallelSection&) = delete;
  ParallelSection& operator=(const ParallelSection&) = delete;
  ~ParallelSection() { in_parallel = false; }

  void check_watchpoints() const {
    auto before = before_.begin();
    for (const Watchpoint& watchpoint : watchpoints) {
      if (!std::equal(watchpoint.bytes.begin(), watchpoint.bytes.end(), before)) {
        throw std::logic_error("par_each changed " + std::string(watchpoint.what) +
                               ", which its threads share; use each, or for random numbers "
                               "ctx.rng().fork(entity)");
      }
      before += static_cast<std::ptrdiff_t>(watchpoint.bytes.size());
    }
  }

 private:
  std::vector<std::byte> before_;
};

/// Several pieces for each thread even out rows that cost more than others. Whole multiples of 64
/// rows keep two threads off one cache line.
std::uint32_t piece_rows(std::size_t rows, std::size_t threads) {
  const std::size_t even = std::clamp<std::size_t>(rows / (threads * 8), 1, 16384);
  return static_cast<std::uint32_t>(even < 64 ? even : even - (even % 64));
}

}  // namespace

bool in_parallel = false;

void refuse_in_parallel(const char* what) {
  throw std::logic_error(std::string("par_each cannot use ") + what +
                         ": the result would depend on the timing of threads; use each");
}

WatchpointScope::WatchpointScope() : earlier_(watchpoints.size()) {}
WatchpointScope::~WatchpointScope() { watchpoints.resize(earlier_); }

void add_watchpoint(std::span<const std::byte> bytes, std::string_view what) {
  watchpoints.push_back({bytes, what});
}

void visit_in_parallel(const Matches& matches, const void* state,
                       void (*visit)(const void* state, Slice slice)) {
  if (in_parallel) {  // The threads are all at work on the outer par_each.
    for (const Slice slice : matches.slices) visit(state, slice);
    return;
  }

  // Never destroyed: a system may call exit() on one of its threads.
  static ThreadPool& pool = *new ThreadPool();
  static std::vector<Slice> pieces;
  pieces.clear();
  const std::uint32_t step = piece_rows(matches.rows, pool.threads());
  for (const Slice slice : matches.slices) {
    for (std::uint32_t row = slice.begin; row < slice.end; row += step) {
      pieces.push_back({slice.chunk, row, std::min(row + step, slice.end)});
    }
  }

  const ParallelSection section;
  pool.run(pieces.size(), [&](std::size_t piece) { visit(state, pieces[piece]); });
  section.check_watchpoints();
}

}  // namespace holm::detail
