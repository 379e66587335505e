// Models and textures on the device, by name. Each is loaded when it is first drawn.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "gpu/command_context.hpp"
#include "loading/model.hpp"
#include "loading/source_files.hpp"

/// Copies a picture and its halves to as many levels of `image`, at `corner` in the first.
void upload_levels(gpu::CommandContext& context, Picture picture, bool is_srgb, gpu::Image& image,
                   int levels, glm::ivec2 corner = {0, 0});

struct LoadedModel {
  LoadedModel(gpu::CommandContext& context, const Model& model);

  gpu::Buffer vertices;
  gpu::Buffer indices;
  glm::vec4 sphere;  ///< The centre and radius of one that holds it.
  std::vector<Part> parts;
  std::map<std::pair<int, bool>, std::unique_ptr<gpu::Image>> images;

  /// Null if the part has no such map.
  [[nodiscard]] const gpu::Image* image(const Part& part, int role) const;
};

class AssetCache {
 public:
  /// What these give lasts until refresh().
  const LoadedModel& shape(gpu::CommandContext& context, Shape shape);
  const LoadedModel& model(gpu::CommandContext& context, const std::string& name);
  /// With no name, it is white.
  const gpu::Image& texture(gpu::CommandContext& context, const std::string& name);

  /// Drops what has changed on disk, or has long been unused. No commands may be under way.
  void refresh();

 private:
  template <class Asset>
  struct Entry {
    std::unique_ptr<Asset> asset;
    SourceFiles sources;
    int idle_refreshes = 0;
    std::chrono::steady_clock::time_point retry_at = std::chrono::steady_clock::time_point::max();
  };
  template <class Asset>
  static void refresh(std::map<std::string, Entry<Asset>>& entries);

  std::map<Shape, LoadedModel> shapes_;
  std::map<std::string, Entry<LoadedModel>> models_;
  std::map<std::string, Entry<gpu::Image>> textures_;
};
