// Crash capsules on disk. docs/saves.md describes the format.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "holm/v1/capsule.pb.h"

namespace holm::kernel {

/// A folder keeps this many of the newest.
inline constexpr std::size_t kCapsulesKept = 10;

/// Adds the files of the plugin's build, writes `name`.capsule in the folder, and removes the
/// oldest ones there. Returns its path.
absl::StatusOr<std::string> write_capsule(const std::string& folder, const std::string& name,
                                          v1::Capsule capsule);

/// The capsule has at least one call, and the path of each of its files stays inside its folder.
absl::StatusOr<v1::Capsule> read_capsule(const std::string& path);

}  // namespace holm::kernel
