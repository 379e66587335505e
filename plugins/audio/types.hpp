// What the package shows to others. docs/audio.md describes it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <holm/holm.hpp>

struct Options {
  holm::String record = {};  ///< A WAV file, which takes the place of the device.
};
HOLM_OPTIONS(Options, record);

struct Play {
  holm::String file = {};
  float volume = 1;
  std::array<float, 3> position = {};
  float range = 0;  ///< It fades out over this distance. With 0, it is heard everywhere.
  float pitch = 1;
  holm::String bus = {};
  float fade = 0;
  holm::String name = {};  ///< Only a sound with a name has a Finished.
};
HOLM_EVENT(Play, file, volume, position, range, pitch, bus, fade, name);
HOLM_ATTRIBUTE(Play, "replicated");

/// An empty name or file stands for any.
struct Stop {
  holm::String name = {};
  holm::String file = {};
  float fade = 0;
};
HOLM_EVENT(Stop, name, file, fade);
HOLM_ATTRIBUTE(Stop, "replicated");

struct Finished {
  holm::String name = {};
  holm::String file = {};
  bool stopped = false;
};
HOLM_EVENT(Finished, name, file, stopped);
HOLM_ATTRIBUTE(Finished, "replicated");

struct PlayingSound {
  holm::String name = {};
  holm::String file = {};
  std::uint64_t last_tick = 0;
  bool stopped = false;
};
HOLM_STRUCT(PlayingSound, name, file, last_tick, stopped);

/// The sounds whose Finished is yet to come.
struct Playing {
  holm::List<PlayingSound> sounds = {};
};
HOLM_RESOURCE(Playing, sounds);

/// Loops for as long as its entity has it.
struct Sound {
  holm::String file = {};
  float volume = 1;
  float range = 0;
  float pitch = 1;
  holm::String bus = {};
  float fade = 0;
};
HOLM_COMPONENT(Sound, file, volume, range, pitch, bus, fade);
HOLM_ATTRIBUTE(Sound, "replicated");

struct Listener {};
HOLM_COMPONENT(Listener);

struct Music {
  holm::String file = {};
  float volume = 1;
  float pitch = 1;
  float fade = 0.3F;
};
HOLM_RESOURCE(Music, file, volume, pitch, fade);
HOLM_ATTRIBUTE(Music, "replicated");

/// The game's say in how loud a bus is. Volume is the player's.
struct Bus {
  holm::String name = {};
  float volume = 1;
  float fade = 0;
  holm::String parent = {};
};
HOLM_COMPONENT(Bus, name, volume, fade, parent);
HOLM_ATTRIBUTE(Bus, "replicated");

struct BusVolume {
  holm::String name = {};
  float volume = 1;
};
HOLM_STRUCT(BusVolume, name, volume);

struct Volume {
  float master = 1;
  float sounds = 1;
  float music = 1;
  holm::List<BusVolume> buses = {};
};
HOLM_RESOURCE(Volume, master, sounds, music, buses);
HOLM_ATTRIBUTE(Volume, "setting");

inline float usable_pitch(float pitch) {
  return std::isnan(pitch) ? 1 : std::clamp(pitch, 0.1F, 8.0F);
}

/// For a volume or a fade, which may be anything in the world. What is no number counts as 0.
inline float usable_amount(float amount) { return amount > 0 ? std::min(amount, 1e6F) : 0; }

inline bool matches(std::string_view wanted, std::string_view actual) {
  return wanted.empty() || wanted == actual;
}
