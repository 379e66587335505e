// Posts of the kernel's own events. proto/holm/v1/types.proto describes them.
#pragma once

#include <span>
#include <string>

#include "absl/status/status.h"
#include "holm/v1/frame.pb.h"
#include "kernel/files/save_file.hpp"

namespace holm::kernel {

/// `type` is "holm.SaveOutcome", "holm.LoadOutcome" or "holm.SceneOutcome".
v1::Post outcome_event(const char* type, const std::string& subject, const absl::Status& status);
v1::Post scene_changing_event(const std::string& scene, float seconds);
/// `folder` is as it was asked for.
v1::Post save_list_event(const std::string& folder, std::span<const SaveSummary> saves);

}  // namespace holm::kernel
