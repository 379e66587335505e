#include "drawing/render_thread.hpp"

#include "drawing/frame_renderer.hpp"

namespace {

// holm.control looks for these words.
void report_lost(const std::string& path, const char* cause) {
  std::printf("the screenshot \"%s\" is not written: %s\n", path.c_str(), cause);
}

/// Roughly.
std::size_t bytes_of(const Scene& scene) {
  constexpr std::size_t kEach = 160;
  return kEach * (std::size_t{256} + scene.meshes.count + scene.sprites.size() +
                  scene.texts.size() + scene.lights.size() + scene.overlay.size());
}

}  // namespace

RenderThread::RenderThread(const gpu::Device* device, const Options& options)
    : device_name_(device != nullptr ? device->name() : ""),
      thread_([this, device, &options] { run(device, options); }) {}

RenderThread::~RenderThread() {
  std::unique_lock lock(mutex_);
  is_ending_ = true;
  lock.unlock();
  changed_.notify_all();
  thread_.join();
}

void RenderThread::show(Scene scene) {
  const std::lock_guard lock(mutex_);
  shown_ = Request{std::move(scene)};
  changed_.notify_all();
}

void RenderThread::screenshot(Scene scene, std::string path) {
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
  screenshots_.push_back({std::move(scene), std::move(path)});
  changed_.notify_all();
}

void RenderThread::wait_until_ready(std::chrono::steady_clock::time_point latest) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, latest, [&] { return !shown_; });
}

void RenderThread::report(Statistics& statistics) const {
  const std::lock_guard lock(mutex_);
  const holm::String known = statistics.device;
  statistics = statistics_;
  statistics.device = known == device_name_ ? known : holm::String(device_name_);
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

void RenderThread::run(const gpu::Device* device, const Options& options) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBetweenRefreshes{250};
  std::optional<gpu::Device> own_device;
  std::optional<FrameRenderer> frame_renderer;
  Clock::time_point refreshed;
  std::string last_error;
  while (const std::optional<Request> request = next_request()) {
    try {
      const Clock::time_point begun = Clock::now();
      if (device == nullptr) device = &own_device.emplace(nullptr, options.validate);
      if (!frame_renderer) frame_renderer.emplace(*device, options);
      if (request->path || begun - refreshed > kBetweenRefreshes) {
        frame_renderer->refresh_assets();
        refreshed = begun;
      }
      Picture picture;
      if (request->path) {
        picture = frame_renderer->screenshot(request->scene);
      } else {
        frame_renderer->show(request->scene);
      }

      std::unique_lock lock(mutex_);
      frame_renderer->report(statistics_);
      device_name_ = device->name();
      ++statistics_.pictures;
      statistics_.meshes = request->scene.meshes.count;
      statistics_.take_ms = request->scene.extract_ms;
      statistics_.draw_ms = std::chrono::duration<float, std::milli>(Clock::now() - begun).count();
      lock.unlock();
      if (request->path) picture.write(*request->path);
    } catch (const std::exception& error) {
      if (request->path) {
        report_lost(*request->path, error.what());
      } else if (std::exchange(last_error, error.what()) != error.what()) {
        std::puts(error.what());
      }
      // What it believes to be on the device may never have got there.
      frame_renderer.reset();
    }
  }
}
