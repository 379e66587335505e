// Models and textures on the device, by name. Each is loaded when it is first drawn.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "gpu/command_context.hpp"
#include "loading/model.hpp"
#include "loading/source_files.hpp"

/// Copies a picture and its halves to as many levels of `image`, at `corner` in the first.
void upload_levels(gpu::Job& job, Picture picture, bool is_srgb, gpu::Image& image, int levels,
                   glm::ivec2 corner = {0, 0});

struct LoadedModel {
  LoadedModel(gpu::Job& job, const Model& model);

  gpu::Buffer vertices;
  gpu::Buffer indices;
  glm::vec4 sphere;  ///< The centre and radius of one that holds it.
  std::vector<Part> parts;
  std::map<std::pair<int, bool>, std::unique_ptr<gpu::Image>> images;

  /// Null if the part has no such map.
  [[nodiscard]] const gpu::Image* image(const Part& part, int role) const;
};

class Library {
 public:
  /// What these give lasts until refresh().
  const LoadedModel& shape(gpu::Job& job, Shape shape);
  const LoadedModel& model(gpu::Job& job, const std::string& name);
  /// With no name, it is white.
  const gpu::Image& texture(gpu::Job& job, const std::string& name);

  /// Drops what has changed on disk, or has long been unused. No job may be under way.
  void refresh();

 private:
  template <class Thing>
  struct Entry {
    std::unique_ptr<Thing> thing;
    Sources sources;
    int idle_refreshes = 0;
    std::chrono::steady_clock::time_point retry_at = std::chrono::steady_clock::time_point::max();
  };
  template <class Thing>
  static void refresh(std::map<std::string, Entry<Thing>>& entries);

  std::map<Shape, LoadedModel> shapes_;
  std::map<std::string, Entry<LoadedModel>> models_;
  std::map<std::string, Entry<gpu::Image>> textures_;
};
