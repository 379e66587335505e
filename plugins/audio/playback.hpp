// The audio thread. It sees only frames, so the world goes on however long a file takes to
// decode. It makes every call of the mixer, since SDL_mixer holds its lock while it decodes.
#pragma once

#include <condition_variable>
#include <holm/holm.hpp>
#include <mutex>
#include <transform/pose.hpp>
#include <vector>

#include "mixer.hpp"

/// What a channel plays.
struct Voice {
  holm::Entity entity;  ///< Null for a Play.
  std::string file;
  float volume = 0;
  glm::vec3 position{0};
  float range = 0;
};

struct ListenerState {
  transform::Pose pose;
  float volume = 0;

  [[nodiscard]] Mixer::Gains gains(const Voice& voice) const;
  [[nodiscard]] bool is_audible(const Voice& voice) const;
};

/// What is to be heard as of one frame. Nothing in it points into the world.
struct AudioFrame {
  ListenerState listener;
  std::string music;
  float music_volume = 0;
  std::map<holm::Entity, Voice> loops = {};
  std::vector<Voice> plays = {};
};

/// It must last as long as the process.
class Playback {
 public:
  explicit Playback(std::unique_ptr<Mixer> mixer);

  /// It takes the place of a frame that is still waiting, whose plays are kept.
  void submit(AudioFrame frame);
  /// Closes the device, but does not wait for a long file to be decoded.
  void close();

 private:
  std::optional<AudioFrame> next_frame();
  void run();
  void play(AudioFrame frame);
  void update_channel(int channel, AudioFrame& frame);
  void start_voice(const ListenerState& listener, const Voice& voice);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<AudioFrame> waiting_;
  bool is_ending_ = false;
  bool has_ended_ = false;

  // These are the thread's.
  std::unique_ptr<Mixer> mixer_;
  std::array<Voice, Mixer::kChannels> voices_;
};
