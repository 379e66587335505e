// The first twelve bytes of a file that the kernel writes: what it is, and its format's version.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace holm::kernel {

struct Signature {
  static constexpr std::size_t kSize = 12;

  std::string_view magic;  ///< Eight letters.
  std::uint32_t version;
  const char* noun;

  [[nodiscard]] std::string bytes() const;

  /// The version of a file that begins with `start`, if it is one that this kernel can read.
  [[nodiscard]] absl::StatusOr<std::uint32_t> check(std::string_view start) const;
};

}  // namespace holm::kernel
