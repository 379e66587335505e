// Starting a kernel only to learn what plugins declare, or what plan they make.
#pragma once

#include <string>

#include "holm/v1/game.pb.h"
#include "tools/os/file.hpp"

namespace holm::tools {

struct KernelReply {
  v1::Outcome outcome;  ///< Empty if the kernel refused.
  std::string refusal;  ///< If it did, all that it and the plugins printed.
};

KernelReply query_kernel(const fs::path& program, const v1::GameSpec& spec);

}  // namespace holm::tools
