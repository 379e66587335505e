// Images on the device, by name: assets, and what cameras draw.
#pragma once

#include <memory>

#include "gpu/command_context.hpp"
#include "loading/cache_entries.hpp"
#include "loading/picture.hpp"

class TextureCache {
 public:
  static constexpr std::string_view kCameraPrefix = "camera:";

  /// Its colours are premultiplied.
  struct Texture {
    const gpu::Image* image;
    Picture::Alpha alpha = Picture::Alpha::kOpaque;
  };

  /// Each asset is halved `halvings` times.
  TextureCache(gpu::CommandContext& context, int halvings)
      : context_(context), halvings_(halvings) {}

  /// With no name it is white, and one that no camera draws is black. It lasts until the next
  /// refresh() or keep_targets().
  Texture find(const std::string& name);
  /// The images that cameras draw, by their targets' names. A new one is black.
  void keep_targets(const std::map<std::string, VkExtent2D>& sizes);
  gpu::Image& target(const std::string& name) { return *targets_.at(name); }

  /// No commands may be under way.
  void refresh() { assets_.refresh(); }

 private:
  struct Asset {
    std::unique_ptr<gpu::Image> image;
    Picture::Alpha alpha;
  };

  gpu::CommandContext& context_;
  int halvings_;
  CacheEntries<Asset> assets_;
  std::map<std::string, std::unique_ptr<gpu::Image>> targets_;
};
