#include "window/wayland.hpp"

#include <wayland-client.h>

#include <cstdlib>
#include <string_view>

bool has_wayland_seat() {
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) return false;
  wl_display* display = wl_display_connect(nullptr);
  if (display == nullptr) return false;
  static constexpr wl_registry_listener kListener{
      [](void* found, wl_registry*, std::uint32_t, const char* interface, std::uint32_t) {
        *static_cast<bool*>(found) |= std::string_view(interface) == "wl_seat";
      },
      [](void*, wl_registry*, std::uint32_t) {}};
  bool has_seat = false;
  wl_registry* registry = wl_display_get_registry(display);
  wl_registry_add_listener(registry, &kListener, &has_seat);
  wl_display_roundtrip(display);
  wl_registry_destroy(registry);
  wl_display_disconnect(display);
  return has_seat;
}
