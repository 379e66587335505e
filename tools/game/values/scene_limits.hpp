#pragma once

#include <cstdint>

namespace holm::tools {

// Together, these keep a compiled scene below the 2 GiB that one message can hold.
inline constexpr std::uint64_t kLargestSceneFile = std::uint64_t{512} << 20U;
inline constexpr std::uint64_t kMostSceneEntities = std::uint64_t{1} << 24U;
inline constexpr std::uint64_t kLargestSceneColumns = std::uint64_t{1} << 30U;
inline constexpr std::uint64_t kLargestSceneHeap = std::uint64_t{512} << 20U;
/// For the ids within its copies of prefabs, which multiply as prefabs nest. Each counts as its
/// text and kIdOverhead.
inline constexpr std::uint64_t kLargestSceneIds = std::uint64_t{1} << 30U;
inline constexpr std::uint64_t kIdOverhead = 64;

}  // namespace holm::tools
