// Models and textures on the device, by name. Each is loaded when it is first drawn.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "gpu/command_context.hpp"
#include "loading/loaded_model.hpp"
#include "loading/source_files.hpp"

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
