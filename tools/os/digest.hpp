#pragma once

#include <string>
#include <string_view>

#include "tools/os/file.hpp"

namespace holm::tools {

/// A 128-bit hash of a sequence of parts. Where one part ends and the next begins counts.
class Digest {
 public:
  static constexpr std::size_t kDigits = 32;

  Digest& add(std::string_view part);
  /// The file's content. A missing file differs from an empty one.
  Digest& add_file(const fs::path& path);

  [[nodiscard]] std::string hex() const;

 private:
  std::string hashes_;  ///< One for each part.
};

}  // namespace holm::tools
