// Going from one scene to the next.
#pragma once

#include "types/colors.hpp"

/// A colour over the whole screen. The renderer moves it for a change of scene.
struct Fade {
  Rgba color = {0, 0, 0, 1};
  float amount = 0;  ///< From 0 to 1.
  float speed = 0;   ///< What `amount` gains in a second.
  double time = 0;   ///< The game's, in seconds, when that was last added.
};
HOLM_RESOURCE(Fade, color, amount, speed, time);
HOLM_TRANSIENT(Fade);

/// Models and images to load ahead of their use, and to keep for as long as they are listed.
struct Preload {
  holm::List<holm::String> assets = {};
};
HOLM_RESOURCE(Preload, assets);

/// How far that has got. It comes by a post, so a recording has it.
struct Loading {
  holm::List<holm::String> assets = {};  ///< Those that it is about.
  std::uint32_t done = 0;
  std::uint32_t total = 0;
  float progress = 0;  ///< From 0 to 1.
};
HOLM_RESOURCE(Loading, assets, done, total, progress);
HOLM_TRANSIENT(Loading);

/// All that Preload lists has been loaded.
struct Preloaded {};
HOLM_EVENT(Preloaded);
