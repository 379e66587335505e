// The data of each build of the package `herd`. A test sees a string as its handle.
#pragma once

#include <cstdint>

#ifdef BUILD
#include <holm/data/string.hpp>
#else
#include "holm/layout/handle.hpp"
#endif

namespace herd {

#ifdef BUILD
using Text = holm::String;
#else
using Text = holm::layout::Handle;
#endif

struct Diary {
  std::uint64_t starts = 0;
  std::uint64_t build = 0;
  std::uint64_t runs = 0;
  std::uint64_t remembered = 0;  ///< The same count, but kept in the plugin's private state.
  std::uint64_t heard = 0;       ///< Every run moos with a loudness of 2.
  Text last_word;
};

namespace first {
enum class Mood : std::uint8_t { calm, wild };
struct Cow {
  float steps = 0;
  std::int16_t age = 0;
  Mood mood = Mood::calm;
  Text name;
};
struct Moo {
  std::uint8_t loudness = 0;
  Text word;
};
}  // namespace first

namespace second {
enum class Mood : std::uint16_t { sleepy, fierce, calm };
struct Cattle {
  Text name;
  float weight = 500;
  std::int64_t years = 0;
  double steps = 0;
  Mood mood = Mood::sleepy;
};
struct Moo {
  Text word;
  std::uint64_t loudness = 0;
};
}  // namespace second

namespace third {
struct Cow {
  float steps = 0;
  std::int32_t months = 1;
  Text name;
};
struct Moo {
  std::uint8_t loudness = 0;
  Text word;
};
}  // namespace third

}  // namespace herd
