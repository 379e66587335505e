// A file that holds one message: a signature, and then one Zstandard frame with a checksum.
#pragma once

#include <google/protobuf/message_lite.h>

#include <climits>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "kernel/files/signature.hpp"

namespace holm::kernel {

inline constexpr std::uint64_t kLargestPackedMessage = INT_MAX;

/// Whatever happens, the path holds either what it held before or the whole new file.
absl::Status write_packed(const std::string& path, const Signature& signature,
                          const google::protobuf::MessageLite& message);

absl::Status read_packed(const std::string& path, const Signature& signature,
                         google::protobuf::MessageLite& message);

}  // namespace holm::kernel
