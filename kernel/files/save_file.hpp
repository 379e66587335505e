// Saves on disk. docs/saves.md describes the format.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holm/v1/files.pb.h"

namespace holm::kernel {

/// Whatever happens, the path holds either what it held before or the whole new save.
absl::Status write_save(const std::string& path, v1::Save save);

absl::StatusOr<v1::Save> read_save(const std::string& path);
/// From the bytes of the file at `path`.
absl::StatusOr<v1::Save> read_save(const std::string& path, const std::string& bytes);

struct SaveSummary {
  std::string name;   ///< In its folder.
  std::int64_t time;  ///< In seconds since 1970.
  std::string label = {};
  std::uint64_t tick = 0;
  absl::Status status = {};  ///< It reads only the start of the file, so some damage goes unseen.
};

inline constexpr std::size_t kMostListedSaves = 1000;

/// The saves in a folder, and the other files called *.save, the newest first.
std::vector<SaveSummary> list_saves(const std::string& folder);

}  // namespace holm::kernel
