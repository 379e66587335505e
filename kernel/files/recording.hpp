// Recordings on disk. docs/saves.md describes the format.
#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "holm/v1/files.pb.h"
#include "holm/v1/frame.pb.h"

namespace holm::kernel {

class Recorder {
 public:
  static absl::StatusOr<Recorder> create(const std::string& path,
                                         const v1::RecordingHeader& header);

  /// The frame is in the file when this returns, so a kernel that is killed leaves all that it
  /// played.
  absl::Status write(const google::protobuf::MessageLite& frame);

 private:
  std::string path_;
  std::ofstream file_;
};

class Replay {
 public:
  static absl::StatusOr<Replay> open(const std::string& path);

  [[nodiscard]] const v1::RecordingHeader& header() const { return header_; }

  [[nodiscard]] bool has_ended() { return file_.peek() == std::ifstream::traits_type::eof(); }
  absl::StatusOr<v1::PlayedFrame> next();

  /// "cannot play PATH: cause".
  [[nodiscard]] absl::Status refusal(absl::string_view cause) const;

 private:
  absl::Status read(google::protobuf::MessageLite& message);

  std::string path_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
  v1::RecordingHeader header_;
};

}  // namespace holm::kernel
