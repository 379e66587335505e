// From SDL's events to the signals of the package `input`.
#pragma once

#include <SDL.h>

#include <array>
#include <deps/input.hpp>
#include <holm/holm.hpp>

class Controls {
 public:
  /// That player has the keyboard, the mouse and the first gamepad. Each later pad is the next
  /// one's.
  explicit Controls(std::uint32_t player) : player_(player) { pads_.fill(kNoPad); }

  void translate(const SDL_Event& event, SDL_Point window_size, holm::Posts& posts);
  void release_all(holm::Posts& posts) const;

 private:
  static constexpr SDL_JoystickID kNoPad = -1;

  void translate_pad(const SDL_Event& event, holm::Posts& posts);

  std::uint32_t player_;
  std::array<SDL_JoystickID, 8> pads_;
};
