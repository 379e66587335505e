#include "process/backend.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "data/heap.hpp"
#include "data/post_heap.hpp"
#include "holm/v1/plugin.pb.h"
#include "process/connection.hpp"

namespace holm {
namespace {

double checked_seconds(const char* function, double seconds) {
  const bool in_range = seconds >= 0 && seconds <= 1e9;
  if (!in_range) {
    throw std::out_of_range(
        absl::StrCat(function, " takes from 0 to 1000000000 seconds, not ", seconds));
  }
  return seconds;
}

}  // namespace

void NextFrame::set_dt(double seconds) { dt_ = checked_seconds("NextFrame::set_dt", seconds); }
void NextFrame::pace(double seconds) { pace_ = checked_seconds("NextFrame::pace", seconds); }

namespace detail {

void Backend::set(const Body& body) {
  std::unique_ptr<void, void (*)(void*)> function(body.function, body.destroy);
  if (function_ || declared_) {
    throw std::logic_error("call plugin.backend just once, in HOLM_PLUGIN's block");
  }
  body_ = body;
  function_ = std::move(function);
}

bool Backend::declare() {
  declared_ = true;
  return function_ != nullptr;
}

void Backend::queue_request(const v1::FrameRequest& request) {
  if (!function_) throw std::runtime_error("the kernel wants a frame, but this is no backend");
  if (pacer_.joinable()) pacer_.join();
  if (!last_sent_) last_sent_ = last_due_ = Clock::now();
  pending_ = NextFrame(request.tick(), request.flat_out());
}

void Backend::make_frame() {
  NextFrame frame = *std::exchange(pending_, std::nullopt);
  const Argument argument{&frame};
  use_local_heap(false);
  body_.run(function_.get(), &argument, nullptr);
  use_local_heap(true);
  mark_posted();

  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> pace(frame.flat_out_ ? 0 : frame.pace_);
  // Counted from when the last was due, so that waking late does not slow the rate.
  last_due_ = std::max(last_due_ + std::chrono::duration_cast<Clock::duration>(pace), now);
  if (last_due_ == now) {
    send(frame);
    return;
  }
  pacer_ = std::jthread([this, held = std::move(frame)](const std::stop_token& stop) mutable {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, last_due_, [] { return false; });
    if (!stop.stop_requested()) send(held);
  });
}

void Backend::send(NextFrame& frame) {
  const Clock::time_point now = Clock::now();
  const std::chrono::nanoseconds measured = now - std::exchange(last_sent_, now).value_or(now);
  auto nanoseconds = static_cast<std::uint64_t>(measured.count());
  if (frame.dt_) {
    // Rounding up gives each frame of 1/60 s a whole tick; the excess comes off later frames.
    carry_nanoseconds_ += *frame.dt_ * 1e9L;
    nanoseconds = static_cast<std::uint64_t>(std::max(0.0L, std::ceil(carry_nanoseconds_ - 1e-3L)));
    carry_nanoseconds_ -= nanoseconds;
  }

  v1::FromPlugin message;
  v1::Frame& sent = *message.mutable_frame();
  if (!frame.empty()) sent.Swap(&frame.frame());
  sent.set_nanoseconds(nanoseconds);
  sent.set_last(frame.last_);
  connection_->send(message);
}

}  // namespace detail
}  // namespace holm
