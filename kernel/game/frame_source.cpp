#include "kernel/game/frame_source.hpp"

#include "absl/strings/str_cat.h"

namespace holm::kernel {
namespace {

using std::chrono::nanoseconds;
using std::chrono::steady_clock;

class HeadlessClock final : public FrameSource {
 public:
  explicit HeadlessClock(Game& game) : game_(game) {}

  std::optional<v1::Frame> next() override {
    // Polling after every tick would be a large part of the cost of a small one.
    constexpr std::chrono::milliseconds kLongestBetweenWaits{1};
    Instant now = steady_clock::now();
    const bool was_standing = is_standing();
    if (!is_flat_out(game_) || now - last_wait_ >= kLongestBetweenWaits) {
      game_.wait(due());
      last_wait_ = now = steady_clock::now();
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
    return nanoseconds(std::chrono::seconds(1)) / game_.instance().clock.rate();
  }

  // Frames that came with real time would make what a tool steps through differ from run to run.
  [[nodiscard]] bool is_standing() const {
    return game_.pacing().paused && !game_.pacing().paused_itself && !is_flat_out(game_);
  }

  [[nodiscard]] Instant due() const {
    constexpr std::chrono::milliseconds kLongestWaitOfPost{100};
    const Pacing& pacing = game_.pacing();
    if (is_flat_out(game_)) return {};
    if (is_standing()) return game_.instance().posts.empty() ? Instant::max() : Instant();
    const bool is_scripted = !game_.spec().paced() && !game_.spec().script().empty();
    if (pacing.paused) return is_scripted ? Instant() : last_frame_ + one_tick();
    const nanoseconds wait = game_.instance().clock.until_next_tick(pacing.time_scale);
    return last_frame_ + (game_.instance().posts.empty()
                              ? wait
                              : std::min<nanoseconds>(wait, kLongestWaitOfPost));
  }

  Game& game_;
  Instant last_frame_ = steady_clock::now();
  Instant last_wait_;
};

class Backend final : public FrameSource {
 public:
  Backend(Game& game, PluginSlot& slot) : game_(game), slot_(slot) {}

  std::optional<v1::Frame> next() override {
    Runner& runner = game_.instance().runner();
    std::optional<v1::Frame>& received = runner.attempts().dispatcher().frame;
    std::optional<v1::Frame> frame = std::exchange(received, std::nullopt);
    if (!frame) {
      if (runner.preparer().prepare(slot_) && !slot_.plugin->progress.owes_frame) request();
      game_.wait(Instant::max());
      frame = std::exchange(received, std::nullopt);
    }
    if (!frame) return std::nullopt;

    for (const v1::Post& post : frame->posts()) {
      const absl::Status status = game_.posts().check(post);
      if (status.ok()) continue;
      runner.attempts().fail(
          slot_, absl::StrCat("sent a frame with an invalid post (", status.message(), ")"));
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
          absl::StrCat(slot_.plugin->name(), " has failed ", Plugin::kStartBudget,
                       " times without giving a frame; time stands still without it"));
      game_.instance().runner().policy().quarantine(slot_);
      return;
    }
    v1::ToPlugin message;
    message.mutable_frame_request()->set_tick(game_.ticks());
    message.mutable_frame_request()->set_flat_out(is_flat_out(game_));
    slot_.plugin->progress.owes_frame = true;
    slot_.plugin->send(message);
  }

  Game& game_;
  PluginSlot& slot_;
  int unanswered_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> frame_source_for(Game& game) {
  if (PluginSlot* slot = game.instance().backend()) return std::make_unique<Backend>(game, *slot);
  return std::make_unique<HeadlessClock>(game);
}

bool is_flat_out(Game& game) {
  return !game.pacing().steps.empty() || (!game.spec().paced() && !game.pacing().paused);
}

}  // namespace holm::kernel
