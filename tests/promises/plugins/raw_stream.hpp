// The protocol with no SDK: a stream to the kernel, and the segments that it names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "holm/v1/plugin.pb.h"

namespace holm::promises {

class RawStream {
 public:
  RawStream();
  ~RawStream();
  RawStream(const RawStream&) = delete;
  RawStream& operator=(const RawStream&) = delete;

  void send(const v1::FromPlugin& message);
  void finish_sending();

  /// Maps the segments of a Run or an Answer. The process exits when the stream ends.
  v1::ToPlugin receive();

  template <class T>
  [[nodiscard]] T* at(std::uint32_t segment, std::uint64_t offset) const {
    return reinterpret_cast<T*>(segments_.at(segment).data + offset);
  }
  [[nodiscard]] const std::string& path(std::uint32_t segment) const {
    return segments_.at(segment).path;
  }

 private:
  struct Connection;
  struct Mapping {
    std::byte* data = nullptr;
    std::uint64_t size = 0;
    std::string path;
  };

  std::unique_ptr<Connection> connection_;
  std::map<std::uint32_t, Mapping> segments_;
};

/// Throws std::system_error if it cannot.
std::byte* map_shared(const std::string& path, std::uint64_t size, bool writable);

}  // namespace holm::promises
