#include "frame/quality.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace {

constexpr std::array<Quality, 3> kQualities{{
    {"low", VK_SAMPLE_COUNT_1_BIT, 1, 1024, 0, 0, false, false, false, 1.5F},
    {"medium", VK_SAMPLE_COUNT_2_BIT, 2, 2048, 2, 512, true, true, true, 0.8F},
    {"high", VK_SAMPLE_COUNT_4_BIT, 4, 2048, 4, 1024, true, true, true, 0.4F},
}};

std::string_view name_for(const gpu::Device& device) {
  if (device.is_software()) return "low";
  return device.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? "high" : "medium";
}

}  // namespace

bool Quality::is_known(std::string_view name) {
  return name == "auto" || std::ranges::count(kQualities, name, &Quality::name) > 0;
}

Quality Quality::choose(const Options& options, const gpu::Device& device, bool is_screenshot,
                        bool is_short_of_memory) {
  if (is_short_of_memory) return kQualities[0];
  std::string_view name = options.quality;
  if (name == "auto") name = is_screenshot ? "high" : name_for(device);
  Quality quality = *std::ranges::find(kQualities, name, &Quality::name);
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  if (options.shadow_size != 0) quality.shadow_size = options.shadow_size;
  quality.shadow_size = std::min(quality.shadow_size, limits.maxImageDimension2D / 2);
  quality.light_shadow_size = std::min(quality.light_shadow_size, limits.maxImageDimension2D / 6);
  std::uint32_t samples = options.samples != 0 ? options.samples : std::uint32_t{quality.samples};
  while ((limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts & samples) ==
         0) {
    samples /= 2;
  }
  quality.samples = static_cast<VkSampleCountFlagBits>(samples);
  return quality;
}

void ResolutionScaler::apply(Quality& quality) const {
  if (step_ == 0) return;
  quality.samples = VK_SAMPLE_COUNT_1_BIT;
  quality.scale = std::pow(0.9F, static_cast<float>(std::min(step_, kSmallestStep) - 1));
  quality.mesh_error *= 1 + 0.5F * std::max(step_ - kSmallestStep, 0);
}

// It goes by the median, so that loading a model or compiling a shader changes nothing.
void ResolutionScaler::note(Seconds spent, Seconds budget, std::uint64_t triangles) {
  constexpr std::uint64_t kManyTriangles = 100000;
  constexpr std::size_t kToLower = 5;
  constexpr std::size_t kToRaise = 30;
  loads_.push_back(spent / budget);
  if (loads_.size() % kToLower != 0) return;
  const auto median_of_last = [&](std::size_t count) {
    std::vector<float> last(loads_.end() - count, loads_.end());
    std::ranges::nth_element(last, last.begin() + count / 2);
    return last[count / 2];
  };
  if (const float load = median_of_last(kToLower); load > 1) {
    const int lowest = triangles > kManyTriangles ? kLowestStep : std::max(step_, kSmallestStep);
    step_ = std::min(step_ + std::clamp(static_cast<int>(4 * std::log2(load)), 1, 4), lowest);
  } else if (loads_.size() < kToRaise) {
    return;
  } else if (median_of_last(kToRaise) < (step_ == 1 ? 0.5F : 0.78F)) {
    step_ = std::max(step_ - 1, 0);
  }
  loads_.clear();
}
