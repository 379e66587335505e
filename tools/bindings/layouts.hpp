#pragma once

#include <cstdint>
#include <string>

#include "holm/v1/types.pb.h"

namespace holm::tools {

/// As a C compiler gives it.
std::uint32_t alignment(const v1::Shape& shape);

/// Equal for shapes that one generated type can stand for.
std::string layout_key(const v1::Shape& shape);

}  // namespace holm::tools
