// The audio thread sees only frames, so the world goes on whatever the device or a file does.
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "output.hpp"
#include "playback.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// The thread has a share in it, since it may outlast the Speakers.
struct FrameQueue {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<AudioFrame> frames;
  bool is_ending = false;
  bool has_ended = false;
};

/// OpenAL Soft 1.19 has no event for a new default, and cannot move an open device.
class DefaultDevice {
 public:
  void follow(Playback& playback) {
    const Device* device = playback.device();
    if (Clock::now() < next_look_) return;
    const std::string name = Device::default_name();
    if (device == nullptr || !device->is_connected() || name != name_) {
      playback.reopen(Device::open_default);
    }
    name_ = name;
    next_look_ = Clock::now() + 1s;
  }

 private:
  std::string name_;
  Clock::time_point next_look_;
};

void play_until_the_end(FrameQueue& queue) {
  Playback playback(false);
  DefaultDevice device;
  for (Clock::time_point last = Clock::now();;) {
    device.follow(playback);
    std::unique_lock lock(queue.mutex);
    // Fades and music go on when no frame comes.
    queue.changed.wait_for(lock, 20ms, [&] { return queue.is_ending || !queue.frames.empty(); });
    if (queue.is_ending) return;
    std::deque<AudioFrame> frames = std::exchange(queue.frames, {});
    lock.unlock();

    const Clock::time_point now = Clock::now();
    playback.update(std::chrono::duration<float>(now - std::exchange(last, now)).count());
    for (AudioFrame& frame : frames) playback.apply(std::move(frame));
    playback.update(0);
  }
}

class Speakers : public Output {
 public:
  Speakers() {
    std::thread([queue = queue_] {
      play_until_the_end(*queue);
      const std::lock_guard lock(queue->mutex);
      queue->has_ended = true;
      queue->changed.notify_all();
    }).detach();
  }

  /// It does not wait long for a sound server that hangs.
  ~Speakers() override {
    std::unique_lock lock(queue_->mutex);
    queue_->is_ending = true;
    queue_->changed.notify_all();
    queue_->changed.wait_for(lock, 1s, [&] { return queue_->has_ended; });
  }

  void submit(AudioFrame frame, std::uint64_t /*tick*/) override {
    constexpr std::size_t kMaxFrames = 256;
    const std::lock_guard lock(queue_->mutex);
    std::deque<AudioFrame>& frames = queue_->frames;
    // A frame with no events has nothing that the next does not replace.
    if (!frames.empty() && frames.back().plays.empty() && frames.back().stops.empty()) {
      frames.pop_back();
    }
    if (frames.size() == kMaxFrames) frames.pop_front();
    frames.push_back(std::move(frame));
    queue_->changed.notify_all();
  }

 private:
  std::shared_ptr<FrameQueue> queue_ = std::make_shared<FrameQueue>();
};

}  // namespace

std::unique_ptr<Output> make_speakers() { return std::make_unique<Speakers>(); }
