#pragma once

#include <SDL.h>

#include <chrono>
#include <string>

#include "gpu/device.hpp"
#include "types.hpp"
#include "window/controls.hpp"

class SdlWindow final : public gpu::Display {
 public:
  /// Both throw std::runtime_error.
  static void require_display();
  SdlWindow(const Options& options, const Screen& previous);
  SdlWindow(const SdlWindow&) = delete;
  SdlWindow& operator=(const SdlWindow&) = delete;
  ~SdlWindow() override;

  [[nodiscard]] std::vector<const char*> extensions() const override;
  [[nodiscard]] VkSurfaceKHR make_surface(VkInstance instance) const override;
  [[nodiscard]] bool stalls_when_hidden() const override;

  [[nodiscard]] Screen screen() const;
  [[nodiscard]] bool is_minimised() const;
  [[nodiscard]] std::chrono::nanoseconds refresh_period() const;
  [[nodiscard]] const Controls& controls() const { return controls_; }

  /// Posts what the player did. False if that was to close the window.
  bool poll(holm::Posts& posts);
  void apply(const Window& settings, bool is_paused);

 private:
  SDL_Window* window_;
  Controls controls_;
  std::string title_;
  bool is_fullscreen_ = false;
  bool has_mouse_ = false;
};
