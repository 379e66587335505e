// A file that is a signature, and then one Zstandard frame with its size and a checksum. Both ways
// it streams, so its size costs no memory.
#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/message_lite.h"
#include "kernel/files/signature.hpp"

struct ZSTD_DCtx_s;

namespace holm::kernel {

/// The content is the pieces, back to back. Whatever happens, the path holds either what it held
/// before or the whole new file.
absl::Status write_packed(const std::string& path, const Signature& signature,
                          std::span<const std::string_view> pieces);

/// After its first error it reads nothing more, and finish() has that error.
class PackedReader {
 public:
  PackedReader(const std::string& path, const Signature& signature);
  /// For a file that has been read. `path` is only for the errors.
  PackedReader(std::string path, const std::string& bytes, const Signature& signature);

  [[nodiscard]] std::uint32_t version() const { return version_; }
  /// How much of the content is yet to be read.
  [[nodiscard]] std::uint64_t left() const { return left_; }

  std::string read(std::uint64_t size);
  void read(std::uint64_t size, google::protobuf::MessageLite& message);
  /// Of what has been read so far, without the checksum.
  [[nodiscard]] const absl::Status& status() const { return status_; }
  /// Nothing that was read can be trusted before this. An error begins with "cannot load PATH: ".
  absl::Status finish();

 private:
  void begin(const Signature& signature);
  bool refill();
  /// Returns how many bytes it has put there.
  std::size_t unpack(std::span<char> room);
  void refuse(const std::string& cause);

  std::string path_;
  std::unique_ptr<std::istream> file_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;
  std::string block_;
  std::size_t used_ = 0;
  std::uint32_t version_ = 0;
  std::uint64_t left_ = 0;
  bool has_ended_ = false;
  absl::Status status_;
};

}  // namespace holm::kernel
