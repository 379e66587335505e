// The sound device, and the files that it plays.
#pragma once

#include <SDL_mixer.h>

#include <array>
#include <assets/file.hpp>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

class Mixer {
 public:
  static constexpr int kChannels = 256;

  /// How loud a sound is on each side, from 0 to 1.
  struct Gains {
    float left = 1;
    float right = 1;
  };

  /// Null if there is no device.
  static std::unique_ptr<Mixer> open();
  Mixer() = default;
  Mixer(const Mixer&) = delete;
  Mixer& operator=(const Mixer&) = delete;
  ~Mixer();

  /// Returns its channel, unless all are busy or the file is of no use.
  std::optional<int> play(const std::string& name, bool loops, Gains gains);
  /// An empty name is silence. What is playing already goes on.
  void set_music(const std::string& name, float volume);
  /// Now and then, stops and forgets what has changed on disk.
  void refresh();

  static void set_gains(int channel, Gains gains);

 private:
  template <class Data>
  struct Loaded {
    assets::File file;
    std::unique_ptr<Data, void (*)(Data*)> data;  ///< Null if the file is missing or broken.
  };

  std::map<std::string, Loaded<Mix_Chunk>> sounds_;
  std::optional<Loaded<Mix_Music>> music_;
  std::chrono::steady_clock::time_point refreshed_;
  bool has_run_out_ = false;  ///< Of channels.
};
