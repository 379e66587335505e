// An OpenAL device, whose context is the current one for as long as it lives.
#pragma once

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

#include <memory>
#include <string>

#include "decoder.hpp"

class Device {
 public:
  static constexpr int kVoices = 256;
  /// So many more sources are kept for music, of which some may be fading out.
  static constexpr int kStreams = 4;
  static constexpr int kLoopbackRate = 48'000;

  /// Having no sound card is no fault, but the libraries would fill the terminal with it.
  static void silence_libraries();
  /// Asks the system again, which may take some milliseconds.
  static std::string default_name();
  /// Null if there is none.
  static std::unique_ptr<Device> open_default();
  /// It plays nothing, and mixes only in render().
  static std::unique_ptr<Device> open_loopback();

  Device(ALCdevice* device, ALCcontext* context) : device_(device), context_(context) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] bool is_connected() const;
  Samples render(std::size_t frames);

 private:
  ALCdevice* device_;
  ALCcontext* context_;
};

/// Samples that OpenAL holds. It must go after its sources, and before its device.
class Buffer {
 public:
  Buffer() { alGenBuffers(1, &id_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { alDeleteBuffers(1, &id_); }

  [[nodiscard]] ALuint id() const { return id_; }
  void fill(const Samples& samples, int channels, int rate) const {
    alBufferData(id_, channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16, samples.data(),
                 static_cast<ALsizei>(samples.size() * sizeof(samples[0])), rate);
  }

 private:
  ALuint id_ = 0;
};
