#include "kernel/files/packed_file.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <fstream>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "kernel/os/atomic_file.hpp"
#include "kernel/os/io.hpp"
#include "zstd.h"

namespace holm::kernel {
namespace {

constexpr std::size_t kPackedBlock = 1U << 20U;
// Far more than any world can have.
constexpr std::uint64_t kLargestContent = std::uint64_t{1} << 40U;

}  // namespace

absl::Status write_packed(const std::string& path, const Signature& signature,
                          std::span<const std::string_view> pieces) {
  const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> zstd(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  std::uint64_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setPledgedSrcSize(zstd.get(), size);

  os::AtomicFile file(path);
  absl::Status status = file.open();
  if (status.ok()) status = file.write(signature.bytes());
  std::string block(kPackedBlock, '\0');
  const auto pack = [&](std::string_view piece, ZSTD_EndDirective directive) {
    ZSTD_inBuffer in{piece.data(), piece.size(), 0};
    for (bool has_more = true; status.ok() && has_more;) {
      ZSTD_outBuffer out{block.data(), block.size(), 0};
      const std::size_t rest = ZSTD_compressStream2(zstd.get(), &out, &in, directive);
      status = ZSTD_isError(rest) != 0 ? absl::InternalError(absl::StrCat(
                                             "cannot write ", path, ": ", ZSTD_getErrorName(rest)))
                                       : file.write({block.data(), out.pos});
      has_more = directive == ZSTD_e_end ? rest > 0 : in.pos < in.size;
    }
  };
  for (const std::string_view piece : pieces) pack(piece, ZSTD_e_continue);
  pack({}, ZSTD_e_end);
  return status.ok() ? file.commit() : status;
}

PackedReader::PackedReader(const std::string& path, const Signature& signature)
    : path_(path),
      file_(std::make_unique<std::ifstream>(path, std::ios::binary)),
      zstd_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  begin(signature);
}

PackedReader::PackedReader(std::string path, const std::string& bytes, const Signature& signature)
    : path_(std::move(path)),
      file_(std::make_unique<std::istringstream>(bytes)),
      zstd_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  begin(signature);
}

void PackedReader::begin(const Signature& signature) {
  if (!*file_) status_ = os::file_error("load", path_);
  if (!status_.ok() || (!refill() && !status_.ok())) return;
  const absl::StatusOr<std::uint32_t> version = signature.check(block_);
  if (!version.ok()) {
    refuse(std::string(version.status().message()));
    return;
  }
  version_ = *version;
  used_ = Signature::kSize;
  constexpr std::size_t kLongestFrameHeader = 18;
  left_ = ZSTD_getFrameContentSize(block_.data() + used_, block_.size() - used_);
  if (left_ > kLargestContent)
    refuse(block_.size() - used_ < kLongestFrameHeader ? "it is cut short" : "it is damaged");
}

void PackedReader::refuse(const std::string& cause) {
  status_.Update(absl::DataLossError(absl::StrCat("cannot load ", path_, ": ", cause)));
  left_ = 0;
}

bool PackedReader::refill() {
  block_.resize(kPackedBlock);
  block_.resize(file_->read(block_.data(), kPackedBlock).gcount());
  used_ = 0;
  if (file_->bad()) status_.Update(os::file_error("load", path_));
  return !block_.empty();
}

std::size_t PackedReader::unpack(std::span<char> room) {
  const bool is_empty = used_ == block_.size() && !refill();
  ZSTD_inBuffer in{block_.data(), block_.size(), used_};
  ZSTD_outBuffer out{room.data(), room.size(), 0};
  const std::size_t rest = ZSTD_decompressStream(zstd_.get(), &out, &in);
  used_ = in.pos;
  has_ended_ = rest == 0;
  if (ZSTD_isError(rest) != 0) {
    refuse(absl::StrCat("it is damaged: ", ZSTD_getErrorName(rest)));
  } else if (is_empty && out.pos == 0 && !has_ended_) {
    refuse("it is cut short, or damaged");
  }
  return out.pos;
}

// It grows with what really comes, so that a damaged size costs no memory.
std::string PackedReader::read(std::uint64_t size) {
  constexpr std::uint64_t kGrowth = 16;
  if (size > left_) refuse("it is damaged");
  std::string bytes;
  while (status_.ok() && bytes.size() < size) {
    const std::size_t start = bytes.size();
    const std::size_t room = std::min<std::uint64_t>(size - start, kPackedBlock);
    if (start + room > bytes.capacity()) {
      // A string that is there would at least double, which for the last step is too much.
      std::string larger;
      larger.reserve(std::min(size, kGrowth * (start + room)));
      bytes = std::move(larger.append(bytes));
    }
    bytes.resize(start + room);
    if (has_ended_) refuse("it is damaged");
    bytes.resize(start + unpack({&bytes[start], room}));
  }
  if (!status_.ok()) return "";
  left_ -= size;
  return bytes;
}

void PackedReader::read(std::uint64_t size, google::protobuf::MessageLite& message) {
  if (size > INT_MAX || !message.ParseFromString(read(size))) refuse("it is damaged");
}

absl::Status PackedReader::finish() {
  std::array<char, 1> room{};
  while (status_.ok() && !has_ended_) {
    if (unpack(room) > 0) refuse("it is damaged");
  }
  if (status_.ok() && (left_ > 0 || used_ < block_.size() || refill())) refuse("it is damaged");
  return status_;
}

}  // namespace holm::kernel
