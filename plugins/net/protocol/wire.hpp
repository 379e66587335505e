#pragma once

#include <cstddef>
#include <cstdint>
#include <holm/holm.hpp>
#include <span>
#include <string>

#include "net.pb.h"

namespace wire = holm::net::v1;

/// Of a message from a client.
inline constexpr int kMaxCommandBytes = 64 << 10;
/// Of one from a server. It becomes a post, and the kernel takes 16 MiB in one message.
inline constexpr int kMaxUpdateBytes = 15 << 20;

/// Either side asks this often whether the other is there, and waits as long for the answer.
inline constexpr int kKeepaliveMilliseconds = 5000;

inline holm::List<std::uint8_t> as_list(const google::protobuf::MessageLite& message) {
  const std::string bytes = message.SerializeAsString();
  return std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

inline bool parse(const holm::List<std::uint8_t>& bytes, google::protobuf::MessageLite& message) {
  return message.ParseFromArray(bytes.view().data(), static_cast<int>(bytes.size()));
}
