#include "libs/tiled/files.hpp"

#include <stb_image.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>

#include "libs/text/encoding.hpp"
#include "libs/text/wording.hpp"

namespace holm::tiled {
namespace {

constexpr std::size_t kMaxBytes = 128 << 20;
constexpr int kMaxImageSide = 16384;

std::string missing(const std::string& asset) {
  return "there is no " + text::quote(asset) + " under assets/";
}

}  // namespace

std::string asset_from(const Element& element, std::string_view path) {
  std::string portable(path);
  std::ranges::replace(portable, '\\', '/');
  return (std::filesystem::path(element.source->asset).parent_path() / portable).lexically_normal();
}

std::string asset_in(const Element& element, std::string_view key) {
  const std::string_view path = element.text(key);
  std::string asset = asset_from(element, path);
  if (asset.starts_with("../") || asset.starts_with('/') || path.find(':') == 1) {
    element.refuse(text::quote(path) +
                   " is outside assets/; move it there, and choose it again in Tiled");
  }
  return asset;
}

void Files::note(std::string_view bytes) {
  map_.digest = XXH3_64bits_withSeed(bytes.data(), bytes.size(), map_.digest);
}

const Element& Files::read(const std::string& asset, std::string_view type, const Element* user) {
  auto known = read_.find(asset);
  if (known == read_.end()) {
    const std::filesystem::path path = find_asset_(asset);
    if (path.empty() && user != nullptr) user->refuse(missing(asset));
    if (path.empty()) throw MapError(missing(asset));
    const Element file{.source = std::make_shared<Source>(Source{asset, path})};

    std::ifstream stream(path, std::ios::binary | std::ios::ate);
    if (!stream) file.refuse("it cannot be read");
    const auto size = static_cast<std::size_t>(stream.tellg());
    bytes_ += size;
    if (bytes_ > kMaxBytes) {
      file.refuse("the map's files have more than 128 MiB; compress its layers, or split it");
    }
    std::string bytes(size, '\0');
    stream.seekg(0).read(bytes.data(), static_cast<std::streamsize>(size));
    note(bytes);
    bytes = text::without_byte_order_mark(std::move(bytes));
    const std::size_t first = bytes.find_first_not_of(" \t\r\n");
    if (first == std::string::npos) file.refuse("it is empty; save it again from Tiled");
    const bool is_json = bytes[first] == '{' || bytes[first] == '/';
    known = read_
                .emplace(asset,
                         is_json ? parse_json(bytes, file.source) : parse_xml(bytes, file.source))
                .first;
  }
  const Element& root = known->second;
  if (root.text("type", type) != type) {
    root.refuse("it is a " + text::quote(root.text("type")) + ", where a " + text::quote(type) +
                " from Tiled is needed");
  }
  return root;
}

Image Files::image_of(const Element& element) {
  if (element.text("image").empty()) return {};
  Image image{.name = asset_in(element, "image"),
              .transparent = element.color("transparentcolor", {})};
  const std::filesystem::path path = find_asset_(image.name);
  int width = 0;
  int height = 0;
  if (path.empty() || stbi_info(path.c_str(), &width, &height, nullptr) == 0) {
    const std::string cause =
        path.empty() ? missing(image.name)
                     : text::quote(image.name) + " is not a PNG, JPEG, BMP, TGA or GIF";
    if (!element.has("imagewidth")) element.refuse(cause);
    map_.warnings.push_back(element.place() + ": " + cause);
    width = static_cast<int>(element.integer("imagewidth", 1, kMaxImageSide));
    height = static_cast<int>(element.integer("imageheight", 1, kMaxImageSide));
  }
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    element.refuse(text::quote(image.name) + " has more than 16,384 pixels on a side; split it");
  }
  image.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  note(std::to_string(width) + ' ' + std::to_string(height));
  return image;
}

}  // namespace holm::tiled
