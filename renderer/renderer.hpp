// The window, the device and the thread that draws, each made when it is first needed. Only the
// thread that runs the systems calls it.
#pragma once

#include <chrono>
#include <memory>

#include "drawing/render_thread.hpp"
#include "scene_extractor.hpp"
#include "window/window.hpp"

class Studio {
 public:
  Studio(const Options& options, bool is_headless) : options_(options), is_headless_(is_headless) {}

  /// Opens the window where `former` was. If it cannot, it says why, and the game goes on without.
  void open(const Screen& former);
  /// Finishes the screenshots that have been asked for, and gives everything up.
  void close();

  /// Waits until a frame is due, and fills it with what the player did.
  void give(holm::NextFrame& frame);

  /// Takes note of what the world believes, and gives a world that knows nothing a size.
  void note(Screen& screen);
  void show(const Subjects& subjects, std::span<const Draw> draws, const Window& wishes);
  /// The file appears, whole, some time later. It refuses a path that cannot be written.
  holm::Answer<> photograph(const Subjects& subjects, const std::string& path);
  void report(Statistics& statistics) const;

 private:
  void equip();
  void wait_for_display();
  Scene take(const Subjects& subjects, float fraction);

  const Options& options_;
  const bool is_headless_;
  std::unique_ptr<SdlWindow> window_;
  std::unique_ptr<gpu::Device> device_;  ///< The window's.
  std::unique_ptr<Taker> taker_;
  std::unique_ptr<Drawer> drawer_;

  Screen believed_;
  std::vector<Stroke> overlay_;
  std::chrono::steady_clock::time_point last_frame_;
  bool has_given_ = false;
  bool was_polled_ = false;
};
