// One sound that is playing. It outlives its source, and so goes on when the device changes.
#pragma once

#include <deque>

#include "clip.hpp"
#include "fade.hpp"
#include "frame.hpp"

class Voice {
 public:
  enum class Kind : std::uint8_t { kOnce, kLoop, kMusic };

  Voice(Kind kind, VoiceSettings settings, holm::Entity entity = {});
  Voice(const Voice&) = delete;
  Voice& operator=(const Voice&) = delete;
  ~Voice() { release(); }

  [[nodiscard]] bool is_waiting() const { return source_ == 0; }
  [[nodiscard]] bool is_stopping() const { return fade_.target() == 0; }
  [[nodiscard]] bool has_ended() const;
  /// That its clip must have.
  [[nodiscard]] Clip::Form form() const;

  void stop(float seconds);
  /// Gives up all that it has of the device.
  void release();
  /// Begins once the clip has loaded. The seconds are those until the next update.
  void update(float seconds, float bus_gain, const transform::Pose& listener);

  const Kind kind;
  const holm::Entity entity;  ///< Of a loop.
  VoiceSettings settings;
  std::shared_ptr<Clip> clip;

 private:
  void begin();
  void refill();
  void place(const transform::Pose& listener) const;
  [[nodiscard]] ALint property(ALenum name) const;

  ALuint source_ = 0;
  std::deque<std::unique_ptr<Buffer>> queue_;  ///< Of music.
  Fade fade_{0};
  double offset_ = 0;  ///< In seconds of the file.
  bool is_unplayable_ = false;
};
