#include "loading/picture.hpp"

#include <stb_image.h>
#include <stb_image_write.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <memory>
#include <stdexcept>

namespace {

/// Converts between sRGB bytes and linear colour.
class SrgbTables {
 public:
  SrgbTables() {
    for (int byte = 0; byte < 256; ++byte) linear_[byte] = srgb_to_linear(byte / 255.0F);
    int byte = 0;
    for (std::size_t step = 0; step <= kSteps; ++step) {
      while (byte < 255 && (linear_[byte] + linear_[byte + 1]) * kSteps < 2 * step) ++byte;
      bytes_[step] = byte;
    }
  }

  [[nodiscard]] glm::vec4 linear(glm::u8vec4 pixel) const {
    return {linear_[pixel.r], linear_[pixel.g], linear_[pixel.b], pixel.a / 255.0F};
  }
  [[nodiscard]] glm::u8vec4 pixel(glm::vec4 linear) const {
    const glm::ivec4 steps(linear * glm::vec4(kSteps, kSteps, kSteps, 255) + 0.5F);
    return {bytes_[steps.r], bytes_[steps.g], bytes_[steps.b], steps.a};
  }

 private:
  static constexpr std::size_t kSteps = 8192;
  std::array<float, 256> linear_;
  std::array<std::uint8_t, kSteps + 1> bytes_;
};

const SrgbTables& srgb_tables() {
  static const SrgbTables tables;
  return tables;
}

}  // namespace

float srgb_to_linear(float srgb) {
  return srgb <= 0.04045F ? srgb / 12.92F : std::pow((srgb + 0.055F) / 1.055F, 2.4F);
}

Picture Picture::decode(std::span<const unsigned char> bytes) {
  Picture picture;
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT32_MAX));
  int channels = 0;
  stbi_info_from_memory(bytes.data(), size, &picture.width, &picture.height, &channels);
  if (std::max(picture.width, picture.height) > kMaxSide) {
    throw std::runtime_error("it has more than 16384 pixels on a side");
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
      stbi_load_from_memory(bytes.data(), size, &picture.width, &picture.height, &channels, 4),
      stbi_image_free);
  if (!decoded || picture.width < 1 || picture.height < 1) {
    throw std::runtime_error("it is not a whole PNG, JPEG, BMP, TGA or GIF");
  }
  const auto* first = reinterpret_cast<const glm::u8vec4*>(decoded.get());
  picture.pixels.assign(first, first + picture.width * picture.height);
  return picture;
}

Picture Picture::read(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::strerror(errno));
  return decode(std::vector<unsigned char>(std::istreambuf_iterator<char>(file), {}));
}

Picture Picture::plain(glm::u8vec4 color) { return {1, 1, {color}}; }

Picture Picture::placeholder() {
  Picture picture{64, 64};
  for (int i = 0; i < 64 * 64; ++i) {
    const bool is_bright = (i / 16 + i / (16 * 64)) % 2 == 0;
    picture.pixels.emplace_back(is_bright ? 255 : 32, 0, is_bright ? 255 : 32, 255);
  }
  return picture;
}

void Picture::require_writable(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::file_status found = std::filesystem::status(path, ignored);
  const bool is_plain =
      path.native().find_first_of(std::string_view("\0\n", 2)) == std::string::npos;
  if (!is_plain || !path.has_filename() || (exists(found) && !is_regular_file(found))) {
    throw std::runtime_error("cannot write \"" + path.string() +
                             "\": it is not the name of a file");
  }
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() / "" : ".";
  if (::access(folder.c_str(), W_OK | X_OK) != 0) {
    throw std::runtime_error("cannot write \"" + path.string() + "\": " + std::strerror(errno));
  }
}

void Picture::write(const std::filesystem::path& path) const {
  const std::string temporary = path.string() + ".part";
  // stbi_write_png() does not notice a full disk.
  std::ofstream file(temporary, std::ios::binary);
  const auto put = [](void* to, void* bytes, int size) {
    static_cast<std::ofstream*>(to)->write(static_cast<const char*>(bytes), size);
  };
  const bool is_encoded =
      stbi_write_png_to_func(put, &file, width, height, 4, pixels.data(), 0) != 0;
  file.close();
  if (!is_encoded || !file || std::rename(temporary.c_str(), path.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::remove(temporary.c_str());
    throw std::runtime_error(cause);
  }
}

glm::u8vec4 Picture::at(int x, int y) const {
  return pixels[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
}

Picture Picture::downsampled(bool is_srgb) const {
  const SrgbTables& tables = srgb_tables();
  Picture half{std::max(width / 2, 1), std::max(height / 2, 1)};
  half.pixels.reserve(half.width * half.height);
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      glm::vec4 sum(0);
      for (int i = 0; i < 4; ++i) {
        const glm::u8vec4 pixel = at(2 * x + i % 2, 2 * y + i / 2);
        sum += is_srgb ? tables.linear(pixel) : glm::vec4(pixel);
      }
      half.pixels.push_back(is_srgb ? tables.pixel(sum / 4.0F) : glm::u8vec4(sum / 4.0F + 0.5F));
    }
  }
  return half;
}

void Picture::premultiply() {
  const SrgbTables& tables = srgb_tables();
  for (glm::u8vec4& pixel : pixels) {
    const glm::vec4 linear = tables.linear(pixel);
    if (pixel.a < 255) pixel = tables.pixel({glm::vec3(linear) * linear.a, linear.a});
  }
}

Picture::Alpha Picture::alpha() const {
  std::size_t clear = 0;
  std::size_t solid = 0;
  for (const glm::u8vec4 pixel : pixels) {
    clear += pixel.a < 8 ? 1 : 0;
    solid += pixel.a > 247 ? 1 : 0;
  }
  if (solid == pixels.size()) return Alpha::kOpaque;
  const std::size_t between = pixels.size() - clear - solid;
  return 4 * between <= std::min(solid, clear) ? Alpha::kCutOut : Alpha::kTranslucent;
}
