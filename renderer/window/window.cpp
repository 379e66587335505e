#include "window/window.hpp"

#include <SDL_vulkan.h>

#include <filesystem>
#include <stdexcept>

#include "window/wayland.hpp"

namespace {

std::string folder_name() { return std::filesystem::current_path().filename(); }

[[noreturn]] void fail_in_sdl(const std::string& what) {
  throw std::runtime_error(what + ": " + SDL_GetError());
}

}  // namespace

void SdlWindow::require_display() {
  const bool has_wayland = has_wayland_seat();
  if (SDL_getenv("DISPLAY") == nullptr && !has_wayland) {
    throw std::runtime_error(
        SDL_getenv("WAYLAND_DISPLAY") == nullptr
            ? "there is no display, since DISPLAY and WAYLAND_DISPLAY are not set"
            : "there is no display, since WAYLAND_DISPLAY names no compositor with a seat for "
              "input");
  }
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  // Otherwise pad_south would be the button on the right of a Nintendo pad.
  SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
  // Some desktops turn their compositor off for all windows while one asks to bypass it.
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  // A Wayland desktop stretches the windows of X11 on a dense display.
  SDL_SetHint(SDL_HINT_VIDEODRIVER, has_wayland ? "wayland,x11" : "x11");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail_in_sdl("the display cannot be opened");
}

SdlWindow::SdlWindow(const Options& options, const Screen& previous) : controls_(options.player) {
  const Screen wanted = previous.has_window
                            ? previous
                            : Screen{options.width, options.height, true, SDL_WINDOWPOS_CENTERED,
                                     SDL_WINDOWPOS_CENTERED};
  window_ = SDL_CreateWindow(folder_name().c_str(), wanted.x, wanted.y, wanted.width, wanted.height,
                             SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (window_ == nullptr) fail_in_sdl("the window cannot be opened");
  // A Screen is in pixels, and a window's size in the desktop's units, which may be larger.
  if (const Screen made = screen(); previous.has_window && made.width != wanted.width) {
    SDL_SetWindowSize(window_, wanted.width * wanted.width / made.width,
                      wanted.height * wanted.height / made.height);
  }
  SDL_StopTextInput();
  SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);  // A game can do without.
}

SdlWindow::~SdlWindow() {
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

std::vector<const char*> SdlWindow::extensions() const {
  unsigned count = 0;
  SDL_Vulkan_GetInstanceExtensions(window_, &count, nullptr);
  std::vector<const char*> names(count);
  SDL_Vulkan_GetInstanceExtensions(window_, &count, names.data());
  return names;
}

VkSurfaceKHR SdlWindow::make_surface(VkInstance instance) const {
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  if (SDL_Vulkan_CreateSurface(window_, instance, &surface) == SDL_FALSE) {
    fail_in_sdl("Vulkan cannot draw in the window");
  }
  return surface;
}

bool SdlWindow::stalls_when_hidden() const {
  return std::string_view(SDL_GetCurrentVideoDriver()) == "wayland";
}

Screen SdlWindow::screen() const {
  int width = 0;
  int height = 0;
  SDL_Vulkan_GetDrawableSize(window_, &width, &height);
  Screen screen{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), true};
  SDL_GetWindowPosition(window_, &screen.x, &screen.y);
  return screen;
}

bool SdlWindow::is_minimised() const {
  return (SDL_GetWindowFlags(window_) & SDL_WINDOW_MINIMIZED) != 0;
}

std::chrono::nanoseconds SdlWindow::refresh_period() const {
  SDL_DisplayMode mode{};
  SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window_), &mode);
  return std::chrono::nanoseconds(std::chrono::seconds(1)) /
         (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

bool SdlWindow::poll(holm::Posts& posts) {
  bool stays_open = true;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    stays_open &= event.type != SDL_QUIT;
    SDL_Point size{};
    SDL_GetWindowSize(window_, &size.x, &size.y);
    controls_.translate(event, size, posts);
  }
  return stays_open;
}

void SdlWindow::apply(const Window& settings, bool is_paused) {
  if (settings.title != title_) {
    title_ = settings.title.str();
    SDL_SetWindowTitle(window_, (title_.empty() ? folder_name() : title_).c_str());
  }
  if (std::exchange(is_fullscreen_, settings.fullscreen) != settings.fullscreen) {
    SDL_SetWindowFullscreen(window_, is_fullscreen_ ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  }
  const bool wants_mouse = settings.capture_mouse && !is_paused;
  if (std::exchange(has_mouse_, wants_mouse) != wants_mouse) {
    SDL_SetRelativeMouseMode(has_mouse_ ? SDL_TRUE : SDL_FALSE);
  }
}
