// Where the frames go to be heard.
#pragma once

#include <memory>

#include "frame.hpp"

class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  virtual void submit(AudioFrame frame, std::uint64_t tick) = 0;
  /// The next frame is of another world, whose ticks count from elsewhere.
  virtual void forget_world() {}
};

/// Plays in real time, on whichever device is the default.
std::unique_ptr<Output> make_speakers();
/// Writes a tick's worth of sound to a WAV file for each tick. Throws std::runtime_error.
std::unique_ptr<Output> make_recorder(const std::string& path, double tick_rate);
