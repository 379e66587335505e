// A file on its way to OpenAL. A thread of its own opens and decodes it, so that no other sound
// waits for that.
#pragma once

#include <future>
#include <optional>

#include "device.hpp"

class Clip {
 public:
  /// A sound with a place is mono, since versions of OpenAL Soft differ in how loud they make a
  /// stereo one. A stream is only opened, and serves one voice.
  enum class Form : std::uint8_t { kMono, kStereo, kStream };

  Clip(const std::string& name, Form form);

  [[nodiscard]] Form form() const { return form_; }
  [[nodiscard]] const assets::File& file() const { return file_; }
  void wait() const;
  /// Whether the loading has ended. A file of no use then has no buffer and no stream.
  bool poll();
  [[nodiscard]] const Buffer* buffer() const { return buffer_ ? &*buffer_ : nullptr; }
  [[nodiscard]] Decoder* stream() const { return stream_.get(); }
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  struct Loaded {
    std::unique_ptr<Decoder> decoder;
    Samples samples;
  };

  assets::File file_;
  Form form_;
  std::future<Loaded> loading_;
  std::optional<Buffer> buffer_;
  std::unique_ptr<Decoder> stream_;
  double seconds_ = 0;
};
