#include "loading/panorama.hpp"

#include <stb_image.h>

#include <algorithm>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/packing.hpp>

#include "loading/texture.hpp"

namespace {

constexpr float kHalfTurn = glm::pi<float>();
constexpr int kWidestForLighting = 1024;
constexpr std::uint32_t kReflectionLevels = 6;
constexpr std::uint32_t kReflectionSide = 128;

void upload_light(gpu::CommandContext& context, std::span<const glm::vec3> pixels, VkExtent2D size,
                  VkImageSubresourceLayers place, const gpu::Image& image) {
  const gpu::CommandContext::Slice slice = context.scratch(pixels.size() * sizeof(std::uint64_t));
  std::ranges::transform(pixels, static_cast<std::uint64_t*>(slice.data), [](glm::vec3 light) {
    return glm::packHalf4x16({glm::min(light, 6e4F), 1});
  });
  const VkBufferImageCopy copy{.bufferOffset = slice.offset,
                               .imageSubresource = place,
                               .imageExtent = {size.width, size.height, 1}};
  vkCmdCopyBufferToImage(context, slice.buffer, image.handle(),
                         VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
}

std::unique_ptr<gpu::Image> make_light_image(gpu::CommandContext& context, VkExtent2D size,
                                             std::uint32_t levels, bool is_cube) {
  auto image = std::make_unique<gpu::Image>(
      context.device,
      gpu::Image::Description{size, gpu::kLightFormat,
                              VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, levels,
                              VK_SAMPLE_COUNT_1_BIT, is_cube});
  image->transition(context, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  return image;
}

/// `at` is from -1 to 1, in Vulkan's order of faces.
glm::vec3 through_cube(std::uint32_t face, glm::vec2 at) {
  const std::array<glm::vec3, 6> directions{{{1, -at.y, -at.x},
                                             {-1, -at.y, at.x},
                                             {at.x, 1, at.y},
                                             {at.x, -1, -at.y},
                                             {at.x, -at.y, 1},
                                             {-at.x, -at.y, -1}}};
  return glm::normalize(directions[face]);
}

/// The GGX lobe around a direction, as few samples, each from a mipmap that covers its share.
class Lobe {
 public:
  Lobe(float roughness, const std::vector<Radiance>& mipmaps) {
    const int count = roughness == 0 ? 1 : 48;
    const float alpha_squared = std::pow(std::max(roughness, 0.05F), 4.0F);
    for (int i = 0; i < count; ++i) {
      const float share = static_cast<float>(i) / count;
      const float cosine_squared = (1 - share) / (1 + (alpha_squared - 1) * share);
      const float up = 2 * cosine_squared - 1;
      if (up <= 0) continue;
      const float density =
          alpha_squared / std::pow(cosine_squared * (alpha_squared - 1) + 1, 2.0F) / 4 / kHalfTurn;
      const float wanted_width = 2 * kHalfTurn * std::sqrt(density * count) / 1.5F;
      const auto mipmap = std::find_if(mipmaps.begin(), mipmaps.end() - 1, [&](const auto& each) {
        return each.width <= std::min(wanted_width, 4.0F * kReflectionSide);
      });
      const float angle = i * 2.399963F;
      const float aside = std::sqrt(std::max(1 - up * up, 0.0F));
      samples_.emplace_back(glm::vec3(aside * std::cos(angle), aside * std::sin(angle), up),
                            &*mipmap);
    }
  }

  [[nodiscard]] glm::vec3 light_toward(glm::vec3 axis) const {
    const glm::vec3 across = glm::normalize(glm::vec3(axis.z + 1e-6F, 0, -axis.x));
    const glm::mat3 basis(across, glm::cross(axis, across), axis);
    glm::vec4 sum(0);
    for (const auto& [direction, mipmap] : samples_) {
      sum += glm::vec4(mipmap->toward(basis * direction), 1) * direction.z;
    }
    return sum / sum.w;
  }

 private:
  std::vector<std::pair<glm::vec3, const Radiance*>> samples_;
};

std::unique_ptr<gpu::Image> make_reflections(gpu::CommandContext& context,
                                             const std::vector<Radiance>& mipmaps) {
  auto cube =
      make_light_image(context, {kReflectionSide, kReflectionSide}, kReflectionLevels, true);
  for (std::uint32_t level = 0; level < kReflectionLevels; ++level) {
    const std::uint32_t side = kReflectionSide >> level;
    const Lobe lobe(static_cast<float>(level) / (kReflectionLevels - 1), mipmaps);
    std::vector<glm::vec3> pixels;
    for (std::uint32_t face = 0; face < 6; ++face, pixels.clear()) {
      for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::vec2 at = (glm::vec2(glm::uvec2(i % side, i / side)) + 0.5F) * (2.0F / side);
        pixels.push_back(lobe.light_toward(through_cube(face, at - 1.0F)));
      }
      upload_light(context, pixels, {side, side}, {VK_IMAGE_ASPECT_COLOR_BIT, level, face, 1},
                   *cube);
    }
  }
  cube->make_readable(context);
  return cube;
}

// Each factor is a harmonic's own, squared, times what the cosine lobe keeps of its band.
std::array<glm::vec4, 9> irradiance_of(const Radiance& radiance) {
  constexpr std::array<float, 9> kFactors{1,         2,         2,          2,        15.0F / 4,
                                          15.0F / 4, 15.0F / 4, 15.0F / 16, 5.0F / 16};
  constexpr int kRows = 128;
  std::array<glm::vec4, 9> sums{};
  for (int row = 0; row < kRows; ++row) {
    const float down = kHalfTurn * (row + 0.5F) / kRows;
    const float share = std::sin(down) * kHalfTurn / (4 * kRows * kRows);
    for (int column = 0; column < 2 * kRows; ++column) {
      const float around = kHalfTurn * (column + 0.5F) / kRows;
      const glm::vec3 n(std::sin(down) * std::sin(around), std::cos(down),
                        std::sin(down) * std::cos(around));
      const std::array<float, 9> terms{1,
                                       n.x,
                                       n.y,
                                       n.z,
                                       n.x * n.y,
                                       n.y * n.z,
                                       n.z * n.x,
                                       n.x * n.x - n.y * n.y,
                                       3 * n.z * n.z - 1};
      const glm::vec4 light(radiance.toward(n) * share, 0);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += light * terms[i] * kFactors[i];
    }
  }
  return sums;
}

}  // namespace

Radiance Radiance::halved() const {
  Radiance half{std::max(width / 2, 1), std::max(height / 2, 1)};
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      glm::vec3 sum(0);
      for (int i = 0; i < 4; ++i) {
        sum += pixels[std::min(2 * y + i / 2, height - 1) * width +
                      std::min(2 * x + i % 2, width - 1)];
      }
      half.pixels.push_back(sum / 4.0F);
    }
  }
  return half;
}

glm::vec3 Radiance::toward(glm::vec3 direction) const {
  const glm::vec2 at(
      (std::atan2(direction.x, -direction.z) / (2 * kHalfTurn) + 1.5F) * width - 0.5F,
      std::max(std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / kHalfTurn * height - 0.5F, 0.0F));
  const glm::ivec2 corner(at);
  const glm::vec2 past = at - glm::vec2(corner);
  const auto row = [&](int y) {
    const glm::vec3* first = &pixels[std::min(y, height - 1) * width];
    return glm::mix(first[corner.x % width], first[(corner.x + 1) % width], past.x);
  };
  return glm::mix(row(corner.y), row(corner.y + 1), past.y);
}

PanoramaFile PanoramaFile::of(Picture picture) {
  PanoramaFile file{picture};
  while (std::max(picture.width, picture.height) > kWidestForLighting) {
    picture = picture.downsampled(true);
  }
  file.radiance = {picture.width, picture.height};
  for (const glm::vec3 pixel : picture.pixels) {
    file.radiance.pixels.push_back(
        linear_color(std::array{pixel.r / 255, pixel.g / 255, pixel.b / 255}));
  }
  return file;
}

PanoramaFile PanoramaFile::read(const std::filesystem::path& path) {
  if (stbi_is_hdr(path.c_str()) == 0) return of(Picture::read(path));
  Radiance radiance;
  int channels = 0;
  stbi_info(path.c_str(), &radiance.width, &radiance.height, &channels);
  if (radiance.width > 8192 || radiance.height > 4096) {
    throw std::runtime_error("it has more than 8192 by 4096 pixels");
  }
  const std::unique_ptr<float, void (*)(void*)> decoded(
      stbi_loadf(path.c_str(), &radiance.width, &radiance.height, &channels, 3), stbi_image_free);
  if (!decoded || radiance.width < 1 || radiance.height < 1) {
    throw std::runtime_error("it is not a whole Radiance HDR image");
  }
  const auto* first = reinterpret_cast<const glm::vec3*>(decoded.get());
  radiance.pixels.assign(first, first + radiance.width * radiance.height);
  return {{}, std::move(radiance)};
}

Panorama::Panorama(gpu::CommandContext& context, PanoramaFile file, int halvings)
    : is_exact(!file.picture.pixels.empty()) {
  for (int i = 0; i < halvings; ++i) {
    if (is_exact) file.picture = file.picture.downsampled(true);
    file.radiance = file.radiance.halved();
  }
  if (is_exact) {
    sky = make_texture(context, file.picture, true);
  } else {
    const VkExtent2D size{static_cast<std::uint32_t>(file.radiance.width),
                          static_cast<std::uint32_t>(file.radiance.height)};
    sky = make_light_image(context, size, 1, false);
    upload_light(context, file.radiance.pixels, size, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, *sky);
    sky->make_readable(context);
  }
  std::vector<Radiance> mipmaps;
  mipmaps.push_back(std::move(file.radiance));
  while (mipmaps.back().width > 16) mipmaps.push_back(mipmaps.back().halved());
  reflections = make_reflections(context, mipmaps);
  irradiance = irradiance_of(
      *std::ranges::find_if(mipmaps, [](const Radiance& each) { return each.width <= 256; }));
}
