#include "kernel/files/recording.hpp"

#include <xxhash.h>

#include <climits>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "kernel/files/signature.hpp"
#include "kernel/os/io.hpp"

namespace holm::kernel {
namespace {

constexpr Signature kSignature{"HOLMRECO", 1, "recording"};

struct Prefix {
  std::uint32_t size;
  std::uint32_t checksum;
};

// Seeded, so that a run of zeros is no valid empty message.
std::uint32_t checksum_of(const std::string& bytes) { return XXH32(bytes.data(), bytes.size(), 1); }

}  // namespace

absl::StatusOr<Recorder> Recorder::create(const std::string& path,
                                          const v1::RecordingHeader& header) {
  Recorder recorder;
  recorder.path_ = path;
  recorder.file_.open(path, std::ios::binary);
  recorder.file_ << kSignature.bytes();
  if (absl::Status status = recorder.write(header); !status.ok()) return status;
  return recorder;
}

absl::Status Recorder::write(const google::protobuf::MessageLite& frame) {
  if (frame.ByteSizeLong() > INT_MAX)
    return absl::ResourceExhaustedError("cannot write " + path_ + ": a frame has over 2 GiB");
  const std::string bytes = frame.SerializeAsString();
  const Prefix prefix{static_cast<std::uint32_t>(bytes.size()), checksum_of(bytes)};
  file_.write(reinterpret_cast<const char*>(&prefix), sizeof prefix) << bytes << std::flush;
  return file_ ? absl::OkStatus() : os::file_error("write", path_);
}

absl::StatusOr<Replay> Replay::open(const std::string& path) {
  Replay replay;
  replay.path_ = path;
  replay.file_.open(path, std::ios::binary);
  if (!replay.file_) return os::file_error("play", path);
  std::error_code unknown;
  replay.size_ = std::min<std::uint64_t>(std::filesystem::file_size(path, unknown), INT_MAX);
  std::string start(Signature::kSize, '\0');
  start.resize(replay.file_.read(start.data(), Signature::kSize).gcount());
  if (const absl::Status status = kSignature.check(start).status(); !status.ok())
    return replay.refusal(status.message());
  if (absl::Status status = replay.read(replay.header_); !status.ok()) return status;
  return replay;
}

absl::StatusOr<v1::PlayedFrame> Replay::next() {
  v1::PlayedFrame frame;
  if (absl::Status status = read(frame); !status.ok()) return status;
  return frame;
}

absl::Status Replay::read(google::protobuf::MessageLite& message) {
  Prefix prefix{};
  file_.read(reinterpret_cast<char*>(&prefix), sizeof prefix);
  // So that a damaged size costs no memory.
  if (prefix.size > size_) return refusal("it is cut short, or damaged");
  std::string bytes(prefix.size, '\0');
  if (!file_.read(bytes.data(), prefix.size)) return refusal("it is cut short");
  if (checksum_of(bytes) != prefix.checksum || !message.ParseFromString(bytes))
    return refusal("it is damaged");
  return absl::OkStatus();
}

absl::Status Replay::refusal(absl::string_view cause) const {
  return absl::DataLossError(absl::StrCat("cannot play ", path_, ": ", cause));
}

}  // namespace holm::kernel
