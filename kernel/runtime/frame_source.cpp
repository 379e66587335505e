#include "kernel/runtime/frame_source.hpp"

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

using std::chrono::nanoseconds;
using std::chrono::steady_clock;

class HeadlessClock final : public FrameSource {
 public:
  explicit HeadlessClock(Game& game) : game_(game) {}

  std::optional<v1::Frame> next() override {
    // Looking up after every tick would be a large part of the cost of a small one.
    constexpr std::chrono::milliseconds kLongestStretch{1};
    Instant now = steady_clock::now();
    const bool was_standing = is_standing();
    if (!is_flat_out(game_) || now - last_look_ >= kLongestStretch) {
      game_.wait(due());
      last_look_ = now = steady_clock::now();
    }
    if (was_standing) last_frame_ = now;
    if (now < due()) return std::nullopt;

    const nanoseconds elapsed = now - std::exchange(last_frame_, now);
    v1::Frame frame;
    const bool is_real = !is_flat_out(game_) && (game_.spec().paced() || was_standing);
    frame.set_nanoseconds((is_real ? elapsed : one_tick()).count());
    return frame;
  }

 private:
  [[nodiscard]] nanoseconds one_tick() const {
    return nanoseconds(std::chrono::seconds(1)) / game_.clock().rate();
  }

  // Frames that came with real time would make what a tool steps through differ from run to run.
  [[nodiscard]] bool is_standing() const {
    return game_.direction().paused && !game_.direction().paused_itself && !is_flat_out(game_);
  }

  [[nodiscard]] Instant due() const {
    constexpr std::chrono::milliseconds kLongestWaitOfPost{100};
    const Direction& direction = game_.direction();
    if (is_flat_out(game_)) return {};
    if (is_standing()) return direction.posted.empty() ? Instant::max() : Instant();
    const bool is_scripted = !game_.spec().paced() && !game_.spec().script().empty();
    if (direction.paused) return is_scripted ? Instant() : last_frame_ + one_tick();
    const nanoseconds wait = game_.clock().until_next_tick(direction.time_scale);
    return last_frame_ +
           (direction.posted.empty() ? wait : std::min<nanoseconds>(wait, kLongestWaitOfPost));
  }

  Game& game_;
  Instant last_frame_ = steady_clock::now();
  Instant last_look_;
};

class Backend final : public FrameSource {
 public:
  Backend(Game& game, Seat& seat) : game_(game), seat_(seat) {}

  std::optional<v1::Frame> next() override {
    Runner& runner = game_.runner();
    std::optional<v1::Frame> frame = runner.take_frame();
    if (!frame) {
      if (runner.prepare(seat_) && !seat_.plugin->progress.owes_frame) request();
      game_.wait(Instant::max());
      frame = runner.take_frame();
    }
    if (!frame) return std::nullopt;

    for (const v1::Post& post : frame->posts()) {
      const absl::Status status = game_.check(post);
      if (status.ok()) continue;
      runner.fail(seat_,
                  absl::StrCat("sent a frame with an invalid post (", status.message(), ")"));
      return std::nullopt;
    }
    unanswered_ = 0;
    return frame;
  }

 private:
  // Only a new process is asked again without having answered.
  void request() {
    if (++unanswered_ > Plugin::kStartBudget) {
      unanswered_ = 0;
      game_.console().report(
          absl::StrCat(seat_.plugin->name(), " has failed ", Plugin::kStartBudget,
                       " times without giving a frame; time stands still without it"));
      game_.runner().quarantine(seat_);
      return;
    }
    v1::ToPlugin message;
    message.mutable_frame_request()->set_tick(game_.ticks());
    message.mutable_frame_request()->set_flat_out(is_flat_out(game_));
    seat_.plugin->progress.owes_frame = true;
    seat_.plugin->send(message);
  }

  Game& game_;
  Seat& seat_;
  int unanswered_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> frame_source_for(Game& game) {
  if (Seat* seat = game.backend()) return std::make_unique<Backend>(game, *seat);
  return std::make_unique<HeadlessClock>(game);
}

bool is_flat_out(Game& game) {
  return !game.direction().steps.empty() || (!game.spec().paced() && !game.direction().paused);
}

}  // namespace holm::kernel
