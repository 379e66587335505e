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

Drawer::Drawer(const gpu::Device* device, const Options& options)
    : device_name_(device != nullptr ? device->name() : ""),
      thread_([this, device, &options] { work(device, options); }) {}

Drawer::~Drawer() {
  std::unique_lock lock(mutex_);
  is_ending_ = true;
  lock.unlock();
  changed_.notify_all();
  thread_.join();
}

void Drawer::show(Scene scene) {
  const std::lock_guard lock(mutex_);
  shown_ = Order{std::move(scene)};
  changed_.notify_all();
}

void Drawer::photograph(Scene scene, std::string path) {
  constexpr std::size_t kFew = 8;
  constexpr std::chrono::milliseconds kLongestWait{250};
  constexpr std::size_t kMostBytes = std::size_t{1} << 30U;
  std::unique_lock lock(mutex_);
  // A game that asks in every tick slows down, and so leaves few pictures for its exit to wait for.
  changed_.wait_for(lock, kLongestWait, [&] { return photographs_.size() < kFew; });
  std::size_t bytes = 0;
  for (const Order& order : photographs_) bytes += bytes_of(order.scene);
  if (bytes > kMostBytes) {
    return report_lost(path, "1 GiB of earlier ones is still to be drawn; ask less often");
  }
  photographs_.push_back({std::move(scene), std::move(path)});
  changed_.notify_all();
}

void Drawer::wait_for_turn(std::chrono::steady_clock::time_point latest) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, latest, [&] { return !shown_; });
}

void Drawer::report(Statistics& statistics) const {
  const std::lock_guard lock(mutex_);
  const holm::String known = statistics.device;
  statistics = statistics_;
  statistics.device = known == device_name_ ? known : holm::String(device_name_);
}

std::optional<Drawer::Order> Drawer::next_order() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_ending_ || shown_ || !photographs_.empty(); });
  changed_.notify_all();
  if (!photographs_.empty()) {
    Order order = std::move(photographs_.front());
    photographs_.pop_front();
    return order;
  }
  return is_ending_ ? std::nullopt : std::exchange(shown_, std::nullopt);
}

void Drawer::work(const gpu::Device* device, const Options& options) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBetweenRefreshes{250};
  std::optional<gpu::Device> own_device;
  std::optional<Painter> painter;
  Clock::time_point refreshed;
  std::string complaint;
  while (const std::optional<Order> order = next_order()) {
    try {
      const Clock::time_point begun = Clock::now();
      if (device == nullptr) device = &own_device.emplace(nullptr, options.validate);
      if (!painter) painter.emplace(*device, options);
      if (order->path || begun - refreshed > kBetweenRefreshes) {
        painter->refresh_assets();
        refreshed = begun;
      }
      Picture picture;
      if (order->path) {
        picture = painter->photograph(order->scene);
      } else {
        painter->show(order->scene);
      }

      std::unique_lock lock(mutex_);
      painter->report(statistics_);
      device_name_ = device->name();
      ++statistics_.pictures;
      statistics_.meshes = order->scene.meshes.count;
      statistics_.take_ms = order->scene.take_ms;
      statistics_.draw_ms = std::chrono::duration<float, std::milli>(Clock::now() - begun).count();
      lock.unlock();
      if (order->path) picture.write(*order->path);
    } catch (const std::exception& error) {
      if (order->path) {
        report_lost(*order->path, error.what());
      } else if (std::exchange(complaint, error.what()) != error.what()) {
        std::puts(error.what());
      }
      // What it believes to be on the device may never have got there.
      painter.reset();
    }
  }
}
