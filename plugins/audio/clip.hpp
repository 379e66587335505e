// A file on its way to OpenAL. A thread of its own opens and decodes it, so that no other sound
// waits for that.
#pragma once

#include <future>
#include <optional>

#include "device.hpp"

class Clip {
 public:
  /// One that is streamed is only opened, and serves one voice.
  Clip(const std::string& name, bool is_streamed);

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
  std::future<Loaded> loading_;
  std::optional<Buffer> buffer_;
  std::unique_ptr<Decoder> stream_;
  double seconds_ = 0;
};
