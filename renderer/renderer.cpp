#include "renderer.hpp"

#include <cstdio>
#include <holm/user_path.hpp>
#include <thread>

#include "loading/picture.hpp"

namespace {

std::string writable_path(const std::string& given) {
  std::filesystem::path path;
  try {
    path = holm::resolve_user_path(given);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot write \"" + given + "\": " + error.what());
  }
  if (std::error_code ignored; holm::is_user_path(given))
    std::filesystem::create_directories(path.parent_path(), ignored);
  Picture::require_writable(path);
  return path;
}

}  // namespace

void Renderer::open(const Screen& previous) try {
  world_screen_ = previous;
  if (is_headless_) return;
  SdlWindow::require_display();
  gpu::Device::require_driver();
  window_ = std::make_unique<SdlWindow>(options_, previous);
  render_thread_ = std::make_unique<RenderThread>(
      std::make_unique<gpu::Device>(window_.get(), options_.validate), window_.get(), options_);
} catch (const std::runtime_error& error) {
  std::printf("%s\nthe game plays without a window\n", error.what());
  close();
}

void Renderer::close() {
  render_thread_.reset();
  window_.reset();
}

void Renderer::next_frame(holm::NextFrame& frame) {
  if (!window_) return frame.pace(1.0 / 60);
  if (!frame.flat_out()) wait_for_display();
  // What was held when an earlier process died is still held in the world.
  if (!std::exchange(has_had_frame_, true)) window_->controls().release_all(frame);
  if (!window_->poll(frame)) frame.quit();
  was_polled_ = true;
  if (const Screen now = window_->screen(); now != world_screen_) frame.set(now);
}

// A render thread that keeps up takes each scene as the display takes a picture, and frames follow
// that rate. One that does not is not waited for.
void Renderer::wait_for_display() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kSlack{1};
  constexpr std::chrono::nanoseconds kUnsynced = std::chrono::milliseconds(3);
  const Clock::duration period = options_.vsync ? window_->refresh_period() : kUnsynced;
  if (window_->stalls_when_hidden()) {
    // Such a display takes every picture at once, so the clock must keep its rate.
    last_frame_ = std::max(last_frame_ + period, Clock::now());
    return std::this_thread::sleep_until(last_frame_);
  }
  std::this_thread::sleep_until(last_frame_ + period - kSlack);
  render_thread_->wait_until_ready(last_frame_ + period + kSlack);
  last_frame_ = Clock::now();
}

void Renderer::sync_screen(Screen& screen) {
  if (screen.width == 0 || screen.height == 0) screen = {options_.width, options_.height};
  world_screen_ = screen;
}

Scene Renderer::completed(Scene scene) const {
  const Screen screen = window_ ? window_->screen() : world_screen_;
  scene.size = {screen.width != 0 ? screen.width : options_.width,
                screen.height != 0 ? screen.height : options_.height};
  DebugOutlines outlines = debug.outlines();
  scene.lines = std::move(outlines.lines);
  scene.labels = std::move(outlines.labels);
  scene.overlay = overlay_;
  if (fade.amount > 0) {
    Draw cover{.width = 1e5, .height = 1e5, .color = fade.color, .layer = INT32_MAX};
    cover.color[3] *= std::min(fade.amount, 1.0F);
    scene.overlay.push_back({cover, "", ""});
  }
  return scene;
}

void Renderer::show(const SceneInputs& inputs, std::span<const Draw> draws,
                    const Window& settings) {
  overlay_.clear();
  for (Draw draw : draws) {
    std::string image = std::exchange(draw.image, {}).str();
    std::string text = std::exchange(draw.text, {}).str();
    overlay_.push_back({draw, std::move(image), std::move(text)});
  }
  const std::vector<std::string> thumbnails = std::exchange(thumbnails_, {});
  if (!window_) return;
  for (const std::string& path : thumbnails) {
    constexpr int kThumbnailWidth = 480;
    Scene scene = completed(SceneExtractor(options_, shaders, tick_rate_).extract(inputs, 1));
    scene.overlay.clear();
    render_thread_->screenshot(std::move(scene), path, kThumbnailWidth);
  }
  // While a recording plays, nobody asks the backend, and the window must still answer.
  if (holm::Posts discarded; !std::exchange(was_polled_, false) && !window_->poll(discarded)) {
    inputs.ctx.quit();
  }
  window_->apply(settings, inputs.ctx.paused());
  if (window_->is_minimised()) return extractor_.forget();
  const float fraction = inputs.ctx.paused() ? 1 : inputs.ctx.fraction();
  Scene scene = completed(extractor_.extract(inputs, fraction));
  scene.preloads = preloads_;
  render_thread_->show(std::move(scene), window_->refresh_period());
}

void Renderer::unload() {
  forget_world();
  world_screen_ = {};
  has_had_frame_ = false;
}

std::uint32_t Renderer::preload(const Preload& wanted) {
  if (!window_ || window_->is_minimised()) return wanted.assets.size();
  if (!std::ranges::equal(wanted.assets, preloads_->assets, {}, &holm::String::view)) {
    preloads_ = std::make_shared<Preloads>();
    for (const holm::String& name : wanted.assets) preloads_->assets.push_back(name.str());
  }
  return preloads_->done;
}

holm::Answer<> Renderer::screenshot(const SceneInputs& inputs, const std::string& given) try {
  const std::string path = writable_path(given);
  if (!render_thread_) render_thread_ = std::make_unique<RenderThread>(nullptr, nullptr, options_);
  SceneExtractor extractor(options_, shaders, tick_rate_);
  render_thread_->screenshot(completed(extractor.extract(inputs, 1)), path);
  return {};
} catch (const std::runtime_error& error) {
  return holm::Answer<>(error.what());
}

void Renderer::report(Statistics& statistics) const {
  if (render_thread_) render_thread_->report(statistics);
}
