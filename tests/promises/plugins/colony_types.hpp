// The types of the package `colony`, for its plugin and its visitors.
#pragma once

#include <cstdint>
#include <holm/holm.hpp>

namespace colony {

struct Body {
  float x = 0, y = 0, vx = 0, vy = 0;
};

struct Life {
  std::uint32_t age = 0;
  std::uint16_t span = 0;
  holm::Entity mother;
};

struct Name {
  holm::String text;
  holm::List<std::uint32_t> renamed_at;
};

struct Died {
  holm::Entity who;
  holm::Entity heir;
  holm::String epitaph;
};

}  // namespace colony
