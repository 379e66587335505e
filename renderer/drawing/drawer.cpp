#include "drawing/drawer.hpp"

#include "drawing/painter.hpp"

Drawer::Drawer(const gpu::Device& device, const Options& options)
    : thread_([this, &device, &options] { work(device, options); }) {}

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
  constexpr std::size_t kMostWaiting = 16;
  const std::lock_guard lock(mutex_);
  if (photographs_.size() == kMostWaiting) {
    throw std::runtime_error("16 screenshots are still to be drawn; ask again later");
  }
  photographs_.push_back({std::move(scene), std::move(path)});
  changed_.notify_all();
}

void Drawer::wait_for_turn(std::chrono::steady_clock::time_point latest) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, latest, [&] { return !shown_; });
}

Statistics Drawer::statistics() const {
  const std::lock_guard lock(mutex_);
  return statistics_;
}

std::optional<Drawer::Order> Drawer::next_order() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_ending_ || shown_ || !photographs_.empty(); });
  if (!photographs_.empty()) {
    Order order = std::move(photographs_.front());
    photographs_.pop_front();
    return order;
  }
  changed_.notify_all();
  return is_ending_ ? std::nullopt : std::exchange(shown_, std::nullopt);
}

void Drawer::work(const gpu::Device& device, const Options& options) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kBetweenRefreshes{250};
  std::optional<Painter> painter;
  Clock::time_point refreshed;
  std::string complaint;
  while (const std::optional<Order> order = next_order()) {
    try {
      const Clock::time_point begun = Clock::now();
      if (!painter) painter.emplace(device, options);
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
      ++statistics_.pictures;
      statistics_.meshes = order->scene.meshes.count;
      statistics_.take_ms = order->scene.take_ms;
      statistics_.draw_ms = std::chrono::duration<float, std::milli>(Clock::now() - begun).count();
      lock.unlock();
      if (order->path) picture.write(*order->path);
    } catch (const std::exception& error) {
      if (order->path || std::exchange(complaint, error.what()) != error.what())
        std::puts(error.what());
      // What it believes to be on the device may never have got there.
      painter.reset();
    }
  }
}
