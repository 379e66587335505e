// A sound file, read by libsndfile.
#pragma once

#include <sndfile.h>

#include <assets/file.hpp>
#include <cstdint>
#include <memory>
#include <vector>

/// A Decoder gives pairs of a left and a right sample.
using Samples = std::vector<std::int16_t>;
using SoundFile = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

class Decoder {
 public:
  /// Throws std::runtime_error, with the cause.
  explicit Decoder(const assets::File& file);

  [[nodiscard]] int rate() const { return info_.samplerate; }
  [[nodiscard]] double seconds() const { return static_cast<double>(info_.frames) / rate(); }

  /// Throws std::runtime_error if the file is empty or too long.
  Samples read_all();
  /// Goes on from the beginning at the end. It gives fewer frames only if the file is broken.
  Samples read_looping(std::size_t frames);
  void seek(double seconds);

 private:
  /// Returns how many frames it has added.
  std::size_t append(Samples& samples, std::size_t frames);

  SF_INFO info_{};
  SoundFile file_;
};
