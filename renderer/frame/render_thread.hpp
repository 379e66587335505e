// The render thread. It sees only scenes, so the world goes on however long a picture takes.
#pragma once

#include <chrono>
#include <climits>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "frame/frame_renderer.hpp"

class RenderThread {
 public:
  /// Both may be null. The thread starts a device if it has none, or loses the one that it has.
  RenderThread(std::unique_ptr<gpu::Device> device, const gpu::Display* display,
               const Options& options);
  RenderThread(const RenderThread&) = delete;
  RenderThread& operator=(const RenderThread&) = delete;
  /// Waits for the screenshots.
  ~RenderThread();

  /// For the window. It takes the place of a scene that is still waiting.
  void show(Scene scene, std::chrono::nanoseconds refresh_period);
  /// If many are waiting, it waits a little. What goes wrong is printed, since whether it does
  /// depends on timing, which the world must not.
  void screenshot(Scene scene, std::string path, int largest_width = INT_MAX);

  /// Until the thread has taken up the last scene that was shown, or until `latest`.
  void wait_until_ready(std::chrono::steady_clock::time_point latest);
  void report(Statistics& statistics) const;

 private:
  struct Request {
    Scene scene;
    std::optional<std::string> path;  ///< Empty for the window.
    std::chrono::nanoseconds refresh_period = {};
    int largest_width = INT_MAX;  ///< A wider picture is halved.
  };

  std::optional<Request> next_request();
  void run();
  /// It tries again after a loss of the device, and with less if memory runs out.
  void serve(const Request& request);
  void draw(const Request& request);

  // Only the thread uses these.
  const gpu::Display* display_;
  const Options& options_;
  std::unique_ptr<gpu::Device> device_;
  std::optional<FrameRenderer> frame_renderer_;
  int shortage_ = 0;
  std::chrono::steady_clock::time_point refreshed_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Request> shown_;
  std::deque<Request> screenshots_;
  bool is_ending_ = false;
  Statistics statistics_;  ///< All but its strings.
  std::string_view quality_;
  std::string device_name_;
  std::thread thread_;
};
