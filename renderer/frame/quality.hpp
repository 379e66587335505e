// What each quality draws, and how `auto` holds the time of a picture.
#pragma once

#include <chrono>
#include <string_view>

#include "gpu/device.hpp"
#include "types/options.hpp"

struct Quality {
  std::string_view name;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  std::uint32_t cascades;
  std::uint32_t shadow_size;  ///< Of each cascade.
  std::uint32_t light_shadows;
  std::uint32_t light_shadow_size;
  bool has_fine_shading;  ///< Shadows are soft, and point and spot lights give highlights.
  bool has_occlusion;
  bool has_fine_filters;  ///< Textures blend their mipmaps, and bloom begins at half the size.
  float mesh_error;       ///< How many pixels a simpler mesh may stray.
  float scale = 1;        ///< Of the 3D resolution.

  static bool is_known(std::string_view name);
  /// A screenshot's depends on no device, as far as that can draw it. Where memory is short, it is
  /// the lowest.
  static Quality choose(const Options& options, const gpu::Device& device, bool is_screenshot,
                        bool is_short_of_memory);
};

/// Lowers the 3D resolution while pictures take too long, and raises it when there is time.
class ResolutionScaler {
 public:
  using Seconds = std::chrono::duration<float>;

  void apply(Quality& quality) const;
  void note(Seconds spent, Seconds budget, std::uint64_t triangles);

 private:
  /// The first step down gives up the samples, each of the next a tenth of the width, and the last
  /// ones the meshes' detail.
  static constexpr int kSmallestStep = 10;
  static constexpr int kLowestStep = 13;

  int step_ = 0;
  std::vector<float> loads_;  ///< Since the last decision, as parts of the budget.
};
