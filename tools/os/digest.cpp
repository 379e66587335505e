#include "tools/os/digest.hpp"

#include <absl/strings/str_cat.h>
#include <xxhash.h>

namespace holm::tools {

Digest& Digest::add(std::string_view part) {
  const XXH128_hash_t hash = XXH3_128bits(part.data(), part.size());
  hashes_.append(reinterpret_cast<const char*>(&hash), sizeof hash);
  return *this;
}

Digest& Digest::add_file(const fs::path& path) {
  const std::optional<std::string> content = read_file(path);
  return content ? add("file").add(*content) : add("no file");
}

std::string Digest::hex() const {
  const XXH128_hash_t hash = XXH3_128bits(hashes_.data(), hashes_.size());
  return absl::StrCat(absl::Hex(hash.high64, absl::kZeroPad16),
                      absl::Hex(hash.low64, absl::kZeroPad16));
}

}  // namespace holm::tools
