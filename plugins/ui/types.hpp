// What the package shows to others. docs/ui.md describes it. In a Widget, zero means the default.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

struct Options {
  holm::String view = "hud";
  holm::String sidebar = {};
  std::uint32_t player = 1;
};
HOLM_OPTIONS(Options, view, sidebar, player);

// The schema of views has these three enums in the same order.

enum class Anchor : std::uint8_t {
  inside,
  top_left,
  top,
  top_right,
  left,
  center,
  right,
  bottom_left,
  bottom,
  bottom_right
};
HOLM_ENUM(Anchor, inside, top_left, top, top_right, left, center, right, bottom_left, bottom,
          bottom_right);

enum class WidgetKind : std::uint8_t { text, bar, list, button, image, panel, actions };
HOLM_ENUM(WidgetKind, text, bar, list, button, image, panel, actions);

enum class Align : std::uint8_t { left, center, right };
HOLM_ENUM(Align, left, center, right);

struct Widget {
  WidgetKind kind = WidgetKind::text;
  holm::String text = {};
  holm::String value = {};
  holm::String max = {};
  holm::String heading = {};
  holm::String color = {};
  float size = 0;
  bool bold = false;
  Align align = Align::left;
  float width = 0;
  float height = 0;
  holm::String image = {};
  holm::String view = {};
  holm::String group = {};
  holm::String action = {};
  bool closes = false;
  holm::String condition = {};
};
HOLM_STRUCT(Widget, kind, text, value, max, heading, color, size, bold, align, width, height, image,
            view, group, action, closes, condition);

/// It takes the place of a record with the same id.
struct View {
  holm::String id = {};
  holm::String into = {};
  std::int32_t order = 0;
  holm::String condition = {};
  holm::String key = {};
  Anchor anchor = Anchor::inside;
  bool row = false;
  float width = 0;
  holm::String background = {};
  bool menu = false;
  bool pauses = false;
  holm::List<Widget> widgets = {};
};
HOLM_COMPONENT(View, id, into, order, condition, key, anchor, row, width, background, menu, pauses,
               widgets);
HOLM_ATTRIBUTE(View, "replicated");

/// On a player who is shown another view than the game's own.
struct Showing {
  holm::String view = {};
};
HOLM_COMPONENT(Showing, view);
HOLM_ATTRIBUTE(Showing, "replicated", "owner");

struct PluginRow {
  holm::String name = {};
  holm::String language = {};
  holm::String state = {};
  std::uint64_t restarts = 0;
  float ms_per_tick = 0;
};
HOLM_STRUCT(PluginRow, name, language, state, restarts, ms_per_tick);

/// Updated while a view shows it.
struct Plugins {
  holm::List<PluginRow> all = {};
  std::uint64_t entities = 0;
};
HOLM_RESOURCE(Plugins, all, entities);
HOLM_TRANSIENT(Plugins);

/// What is on the screen here. It is in the world so that it outlasts a crash.
struct UiState {
  holm::List<holm::String> open = {};  ///< The views with a key that are open.
  std::array<float, 2> pointer = {-2, -2};
  holm::String menu = {};
  std::int32_t focus = 0;  ///< Among the menu's buttons.
  bool has_paused = false;
  bool shows_plugins = false;
};
HOLM_RESOURCE(UiState, open, pointer, menu, focus, has_paused, shows_plugins);
HOLM_TRANSIENT(UiState);

/// The buttons that the last frame showed.
struct Buttons {
  /// Left, bottom, right and top, as the pointer counts.
  holm::List<std::array<float, 4>> areas = {};
  std::uint32_t in_menu = 0;
  /// The pointer, as of the signals that ticks and frames have read.
  std::array<float, 2> tick_pointer = {-2, -2};
  std::array<float, 2> frame_pointer = {-2, -2};
};
HOLM_RESOURCE(Buttons, areas, in_menu, tick_pointer, frame_pointer);
HOLM_TRANSIENT(Buttons);
