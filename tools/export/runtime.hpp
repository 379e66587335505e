// The programs and libraries that an exported game takes along.
#pragma once

#include "holm/v1/spec.pb.h"
#include "tools/os/file.hpp"
#include "tools/os/installation.hpp"

namespace holm::tools {

/// Fills `root`/runtime for the builds in `root`/builds, and makes Python plugins use it.
/// runtime/bin/holm is then the command.
void bundle_runtime(const Installation& holm, const fs::path& root, v1::GameSpec& spec);

/// A file that anyone may run.
void write_script(const fs::path& path, std::string_view text);

}  // namespace holm::tools
