// A file that takes the place of another whole, or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "kernel/os/descriptor.hpp"

namespace holm::os {

/// It has no name until commit(), so a kill leaves nothing behind. Where the file system cannot do
/// that it is NAME.PID.part, and the next file of that name removes what a kill has left.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path) : path_(std::move(path)) {}
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Makes the folders above it too.
  absl::Status open();
  absl::Status write(std::string_view bytes);
  /// When it returns, the file is on disk.
  absl::Status commit();

 private:
  void remove_abandoned_parts() const;

  std::string path_;
  std::filesystem::path target_;  // With links followed.
  std::filesystem::path part_;
  Descriptor file_;
  bool has_name_ = false;
};

}  // namespace holm::os
