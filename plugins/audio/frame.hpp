// What is to be heard as of one frame. Nothing in it points into the world.
#pragma once

#include <holm/holm.hpp>
#include <map>
#include <string>
#include <transform/pose.hpp>
#include <vector>

struct VoiceSettings {
  std::string file = {};
  std::string name = {};
  std::string bus = {};
  float volume = 1;
  float pitch = 1;
  float fade = 0;
  glm::vec3 position{0};
  float range = 0;

  /// What the distance leaves of the volume.
  [[nodiscard]] float attenuation(const transform::Pose& listener) const {
    if (range <= 0) return 1;
    const float nearness = 1 - glm::distance(position, listener.position) / range;
    return nearness > 0 ? nearness * nearness : 0;
  }
};

struct StopRequest {
  std::string name;
  std::string file;
  float fade = 0;
};

struct BusSettings {
  float volume = 1;
  float fade = 0;
  std::string parent = {};
};

struct AudioFrame {
  /// A hundred hits in one frame would only be louder, and take every voice.
  static constexpr int kMaxSameSound = 3;

  transform::Pose listener = {};
  VoiceSettings music = {};
  std::map<std::string, BusSettings> buses = {};
  std::map<std::string, float> player_volumes = {};
  std::map<holm::Entity, VoiceSettings> loops = {};
  std::vector<StopRequest> stops = {};  ///< They come before the plays.
  std::vector<VoiceSettings> plays = {};
};
