// Saves on disk. docs/saves.md describes the format.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "holm/v1/files.pb.h"

namespace holm::kernel {

/// Whatever happens, the path holds either what it held before or the whole new save.
absl::Status write_save(const std::string& path, v1::Save save);

absl::StatusOr<v1::Save> read_save(const std::string& path);

}  // namespace holm::kernel
