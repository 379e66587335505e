// The programs and libraries that an exported game takes along.
#pragma once

#include "holm/v1/spec.pb.h"
#include "tools/os/file.hpp"
#include "tools/os/installation.hpp"

namespace holm::tools {

/// Where the paths in an export's spec begin.
inline constexpr const char* kExportMark = "@HOLM_EXPORT@";

/// Fills `root`/runtime for the builds in `root`/builds, and makes Python plugins use it.
void bundle_runtime(const Installation& holm, const fs::path& root, v1::GameSpec& spec);

}  // namespace holm::tools
