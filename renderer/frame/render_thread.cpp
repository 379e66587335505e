#include "frame/render_thread.hpp"

#include <pthread.h>

namespace {

// holm.control looks for these words.
void report_lost(const std::string& path, const char* cause) {
  std::printf("the screenshot \"%s\" is not written: %s\n", path.c_str(), cause);
}

/// Roughly.
std::size_t bytes_of(const Scene& scene) {
  constexpr std::size_t kEach = 160;
  return kEach * (std::size_t{256} + scene.mesh_count + scene.sprites.size() + scene.texts.size() +
                  scene.point_lights.size() + scene.overlay.size());
}

}  // namespace

RenderThread::RenderThread(std::unique_ptr<gpu::Device> device, const gpu::Display* display,
                           const Options& options)
    : display_(display),
      options_(options),
      device_(std::move(device)),
      device_name_(device_ ? device_->name() : ""),
      thread_([this] { run(); }) {}

RenderThread::~RenderThread() {
  std::unique_lock lock(mutex_);
  is_ending_ = true;
  lock.unlock();
  changed_.notify_all();
  thread_.join();
}

void RenderThread::show(Scene scene, std::chrono::nanoseconds refresh_period) {
  const std::lock_guard lock(mutex_);
  shown_ = Request{std::move(scene), std::nullopt, refresh_period};
  changed_.notify_all();
}

void RenderThread::screenshot(Scene scene, std::string path, int largest_width) {
  constexpr std::size_t kMaxQueued = 8;
  constexpr std::chrono::milliseconds kMaxWait{250};
  constexpr std::size_t kMaxBytes = std::size_t{1} << 30U;
  std::unique_lock lock(mutex_);
  // A game that asks in every tick slows down, and so leaves few pictures for its exit to wait for.
  changed_.wait_for(lock, kMaxWait, [&] { return screenshots_.size() < kMaxQueued; });
  std::size_t bytes = 0;
  for (const Request& request : screenshots_) bytes += bytes_of(request.scene);
  if (bytes > kMaxBytes) {
    return report_lost(path, "1 GiB of earlier ones is still to be drawn; ask less often");
  }
  screenshots_.push_back({std::move(scene), std::move(path), {}, largest_width});
  changed_.notify_all();
}

void RenderThread::wait_until_ready(std::chrono::steady_clock::time_point latest) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, latest, [&] { return !shown_; });
}

void RenderThread::report(Statistics& statistics) const {
  const std::lock_guard lock(mutex_);
  const Statistics known = std::exchange(statistics, statistics_);
  statistics.device = known.device == device_name_ ? known.device : holm::String(device_name_);
  statistics.quality = known.quality == quality_ ? known.quality : holm::String(quality_);
}

std::optional<RenderThread::Request> RenderThread::next_request() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_ending_ || shown_ || !screenshots_.empty(); });
  changed_.notify_all();
  if (!screenshots_.empty()) {
    Request request = std::move(screenshots_.front());
    screenshots_.pop_front();
    return request;
  }
  return is_ending_ ? std::nullopt : std::exchange(shown_, std::nullopt);
}

void RenderThread::draw(const Request& request) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBetweenRefreshes{250};
  const Clock::time_point begun = Clock::now();
  if (!device_) device_ = std::make_unique<gpu::Device>(display_, options_.validate);
  if (!frame_renderer_) frame_renderer_.emplace(*device_, options_, shortage_);
  if (request.path || begun - refreshed_ > kBetweenRefreshes) {
    frame_renderer_->refresh_assets();
    refreshed_ = begun;
  }
  Picture picture;
  if (request.path) {
    picture = frame_renderer_->screenshot(request.scene);
  } else {
    frame_renderer_->show(request.scene, request.refresh_period);
  }

  std::unique_lock lock(mutex_);
  const FrameRenderer::Counts& counts = frame_renderer_->counts;
  device_name_ = device_->name();
  quality_ = counts.quality.name;
  statistics_ = {.pictures = statistics_.pictures + 1,
                 .draw_calls = counts.draw_calls,
                 .meshes = request.scene.mesh_count,
                 .visible_meshes = counts.visible_meshes,
                 .take_ms = request.scene.extract_ms,
                 .draw_ms = std::chrono::duration<float, std::milli>(Clock::now() - begun).count(),
                 .scale = counts.quality.scale,
                 .triangles = counts.triangles};
  lock.unlock();
  while (picture.width > request.largest_width) picture = picture.downsampled(true);
  if (request.path) picture.write(*request.path);
}

void RenderThread::serve(const Request& request) {
  constexpr int kWorstShortage = 5;
  constexpr int kMostLosses = 2;
  for (int losses = 0;;) {
    try {
      return draw(request);
    } catch (const gpu::DeviceLost& error) {
      frame_renderer_.reset();
      device_.reset();
      if (++losses > kMostLosses) throw;
      std::printf("%s, and is started anew\n", error.what());
    } catch (const gpu::OutOfMemory& error) {
      if (shortage_ == kWorstShortage) throw;
      frame_renderer_.reset();
      std::printf("%s, so %s\n", error.what(),
                  ++shortage_ == 1 ? "the quality is now low" : "textures are halved");
    }
  }
}

void RenderThread::run() {
  pthread_setname_np(pthread_self(), "render");  // For profilers and benchmarks.
  constexpr std::chrono::milliseconds kAfterFailure{500};
  std::string last_error;
  while (const std::optional<Request> request = next_request()) {
    try {
      serve(*request);
    } catch (const std::exception& error) {
      // What it believes to be on the device may never have got there.
      frame_renderer_.reset();
      if (request->path) {
        report_lost(*request->path, error.what());
        continue;
      }
      if (std::exchange(last_error, error.what()) != error.what()) std::puts(error.what());
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, kAfterFailure, [&] { return is_ending_; });
    }
  }
  frame_renderer_.reset();
  device_.reset();
}
