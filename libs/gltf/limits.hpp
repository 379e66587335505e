// How large a model may be. docs/limits.md states these.
#pragma once

#include <cstddef>

namespace holm::gltf {

/// Of all meshes, each counted once, however many nodes show it.
inline constexpr std::size_t kMaxVertices = std::size_t{1} << 23U;
inline constexpr std::size_t kMaxTriangles = 2 * kMaxVertices;
inline constexpr std::size_t kMaxNodes = std::size_t{1} << 20U;
inline constexpr std::size_t kMaxClips = 32767;
inline constexpr std::size_t kMaxJsonBytes = std::size_t{1} << 28U;
/// Its files, and all that is decoded from them.
inline constexpr std::size_t kMaxBytes = std::size_t{1} << 31U;
inline constexpr int kDeepestExtras = 32;

}  // namespace holm::gltf
