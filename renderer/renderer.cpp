#include "renderer.hpp"

#include <cstdio>
#include <thread>

#include "loading/picture.hpp"

void Studio::open(const Screen& former) try {
  believed_ = former;
  if (is_headless_) return;
  SdlWindow::require_display();
  gpu::Device::require_driver();
  window_ = std::make_unique<SdlWindow>(options_, former);
  device_ = std::make_unique<gpu::Device>(window_.get(), options_.validate);
  equip();
} catch (const std::runtime_error& error) {
  std::printf("%s\nthe game plays without a window\n", error.what());
  close();
}

void Studio::equip() {
  if (drawer_) return;
  taker_ = std::make_unique<Taker>(device_.get(), options_);
  drawer_ = std::make_unique<Drawer>(device_.get(), options_);
}

void Studio::close() {
  drawer_.reset();
  taker_.reset();
  device_.reset();
  window_.reset();
}

void Studio::give(holm::NextFrame& frame) {
  if (!window_) return frame.pace(1.0 / 60);
  if (!frame.flat_out()) wait_for_display();
  // What was held when an earlier process died is still held in the world.
  if (!std::exchange(has_given_, true)) window_->controls().release_all(frame);
  if (!window_->poll(frame)) frame.quit();
  was_polled_ = true;
  if (const Screen now = window_->screen(); now != believed_) frame.set(now);
}

// A drawer that keeps up takes each scene as the display takes a picture, and frames follow that
// beat. One that does not is not waited for.
void Studio::wait_for_display() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kSlack{1};
  constexpr std::chrono::nanoseconds kUnsynced = std::chrono::milliseconds(3);
  const Clock::duration period = options_.vsync ? window_->refresh_period() : kUnsynced;
  std::this_thread::sleep_until(last_frame_ + period - kSlack);
  drawer_->wait_for_turn(last_frame_ + period + kSlack);
  last_frame_ = Clock::now();
}

void Studio::note(Screen& screen) {
  if (screen.width == 0 || screen.height == 0) screen = {options_.width, options_.height};
  believed_ = screen;
}

Scene Studio::take(const Subjects& subjects, float fraction) {
  Scene scene = taker_->take(subjects, fraction);
  const Screen screen = window_ ? window_->screen() : believed_;
  scene.size = {screen.width != 0 ? screen.width : options_.width,
                screen.height != 0 ? screen.height : options_.height};
  scene.overlay = overlay_;
  return scene;
}

void Studio::show(const Subjects& subjects, std::span<const Draw> draws, const Window& wishes) {
  overlay_.clear();
  for (Draw draw : draws) {
    std::string image = std::exchange(draw.image, {}).str();
    std::string text = std::exchange(draw.text, {}).str();
    overlay_.push_back({draw, std::move(image), std::move(text)});
  }
  if (!window_) return;
  // While a recording plays, nobody asks the backend, and the window must still answer.
  if (holm::Posts unheard; !std::exchange(was_polled_, false) && !window_->poll(unheard)) {
    subjects.ctx.quit();
  }
  window_->follow(wishes, subjects.ctx.paused());
  if (window_->is_minimised()) return;
  drawer_->show(take(subjects, subjects.ctx.paused() ? 1 : subjects.ctx.fraction()));
}

holm::Answer<> Studio::photograph(const Subjects& subjects, const std::string& path) try {
  Picture::require_writable(path);
  equip();
  drawer_->photograph(take(subjects, 1), path);
  return {};
} catch (const std::runtime_error& error) {
  return holm::Answer<>(error.what());
}

void Studio::report(Statistics& statistics) const {
  if (drawer_) drawer_->report(statistics);
}
