// What is on the screen in one frame, as boxes with their values filled in.
#pragma once

#include "bindings.hpp"
#include "presses.hpp"
#include "views.hpp"

using Rgba = std::array<float, 4>;

struct Box {
  enum class Kind { kPanel, kText, kBar, kButton, kImage };

  /// What a button does.
  struct ButtonAction {
    holm::String action = {};
    holm::List<deps::content::Effect> effects = {};
    std::string closes = {};  ///< A view.
  };

  Kind kind = Kind::kPanel;
  std::string text = {};
  Rgba color = {};
  float size = 0;
  bool bold = false;
  float align = 0;
  float fill_fraction = 0;  ///< Of a bar, from 0 to 1.
  holm::String image = {};
  bool is_enabled = true;
  ButtonAction on_press = {};

  bool is_row = false;
  float padding = 0;
  float gap = 0;
  std::vector<Box> children = {};

  /// In points. Until it is laid out, a width or height of 0 is whatever it takes.
  float x = 0, y = 0, width = 0, height = 0;
  bool stretches = true;
  float text_height = 0;
};

/// A view with a place of its own on the screen.
struct RootPanel {
  std::string id;
  Anchor anchor = Anchor::top_left;
  bool is_sidebar = false;
  bool is_menu = false;
  bool pauses = false;
  Box box = {};
};

struct Page {
  std::vector<RootPanel> roots;  ///< From the back; those that pause are last.
  std::vector<std::string> open;
};

struct PageSources {
  const ViewRegistry& views;
  Bindings& bindings;
  const Presses& presses;
  const UiState& state;
  holm::Entity player;
  holm::Ask<deps::content::test> test;
  holm::Ask<deps::content::offers> offers;
};

/// Either id may be empty.
Page make_page(std::string_view view, std::string_view sidebar, const PageSources& sources);
