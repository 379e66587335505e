// A user's settings on disk. docs/saves.md describes the format.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "holm/v1/files.pb.h"

namespace holm::kernel {

/// None, if there is no such file.
absl::StatusOr<v1::Settings> read_settings(const std::string& path);

/// The file keeps its other values, which a second run of the game may have stored meanwhile.
absl::Status update_settings(const std::string& path, v1::Settings changed);

}  // namespace holm::kernel
