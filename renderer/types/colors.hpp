// Colours are sRGB, from 0 to 1.
#pragma once

#include <array>
#include <cstdint>
#include <holm/holm.hpp>

using Rgb = std::array<float, 3>;
using Rgba = std::array<float, 4>;
