// The window, the device and the render thread, each made when it is first needed. Only the
// thread that runs the systems calls it.
#pragma once

#include <chrono>
#include <memory>

#include "debug/debug_drawing.hpp"
#include "frame/render_thread.hpp"
#include "scene/scene_extractor.hpp"
#include "window/window.hpp"

class Renderer {
 public:
  explicit Renderer(const holm::Plugin& plugin)
      : shaders(plugin),
        debug(plugin.tick_rate()),
        options_(plugin.options<Options>()),
        is_headless_(plugin.headless()),
        tick_rate_(plugin.tick_rate()),
        extractor_(options_, shaders, tick_rate_) {}

  /// Opens the window where `former` was. If it cannot, it says why, and the game goes on without.
  void open(const Screen& previous);
  /// Finishes the screenshots that have been asked for, and releases everything.
  void close();

  /// Waits until a frame is due, and fills it with what the player did.
  void next_frame(holm::NextFrame& frame);

  /// Remembers the world's Screen, and gives it a size if it has none.
  void sync_screen(Screen& screen);
  void show(const SceneInputs& inputs, std::span<const Draw> draws, const Window& settings);
  /// The file appears, whole, some time later. It refuses a path that cannot be written.
  holm::Answer<> screenshot(const SceneInputs& inputs, const std::string& given);
  void report(Statistics& statistics) const;
  /// For when the world has begun anew.
  void forget_world() { extractor_.forget(); }
  /// For when a save has taken its place, in which other keys may be held.
  void unload();
  /// Has the window's pictures load them. Returns how many are loaded; with no window, all.
  std::uint32_t preload(const Preload& wanted);
  /// A small picture without the overlay, of the next frame that the window shows.
  void want_thumbnail(std::string path) { thumbnails_.push_back(std::move(path)); }
  void note_changed_chunk(holm::Entity chunk) { extractor_.tile_grids.note_changed(chunk); }

  const ShaderTypes shaders;
  Fade fade;
  DebugDrawing debug;

 private:
  void wait_for_display();
  /// Adds what does not come from the world.
  [[nodiscard]] Scene completed(Scene scene) const;

  const Options& options_;
  const bool is_headless_;
  const std::uint32_t tick_rate_;
  SceneExtractor extractor_;  ///< For the window.
  std::unique_ptr<SdlWindow> window_;
  std::unique_ptr<RenderThread> render_thread_;

  Screen world_screen_;
  std::vector<OverlayItem> overlay_;
  std::shared_ptr<Preloads> preloads_ = std::make_shared<Preloads>();
  std::vector<std::string> thumbnails_;
  std::chrono::steady_clock::time_point last_frame_;
  bool has_had_frame_ = false;
  bool was_polled_ = false;
};
