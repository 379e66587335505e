// The render thread. It sees only scenes, so the world goes on however long a picture takes.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "scene.hpp"

class RenderThread {
 public:
  /// With no device, the thread starts one of its own.
  RenderThread(const gpu::Device* device, const Options& options);
  RenderThread(const RenderThread&) = delete;
  RenderThread& operator=(const RenderThread&) = delete;
  /// Waits for the screenshots.
  ~RenderThread();

  /// For the window. It takes the place of a scene that is still waiting.
  void show(Scene scene);
  /// If many are waiting, it waits a little. What goes wrong is printed, since whether it does
  /// depends on timing, which the world must not.
  void screenshot(Scene scene, std::string path);

  /// Until the thread has taken up the last scene that was shown, or until `latest`.
  void wait_until_ready(std::chrono::steady_clock::time_point latest);
  void report(Statistics& statistics) const;

 private:
  struct Request {
    Scene scene;
    std::optional<std::string> path;  ///< Empty for the window.
  };

  std::optional<Request> next_request();
  void run(const gpu::Device* device, const Options& options);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Request> shown_;
  std::deque<Request> screenshots_;
  bool is_ending_ = false;
  Statistics statistics_;  ///< All but the device's name.
  std::string device_name_;
  std::thread thread_;
};
