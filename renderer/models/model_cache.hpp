// Models on the device. Each is loaded when it is first drawn.
#pragma once

#include <map>
#include <set>

#include "loading/cache_entries.hpp"
#include "models/model_file.hpp"
#include "scene/mesh_block.hpp"

class ModelCache {
 public:
  ModelCache(gpu::CommandContext& context, int halvings) : context_(context), halvings_(halvings) {}

  /// It lasts until the next refresh() or begin_picture().
  const LoadedModel& find(const Batch& batch);

  /// Reads the file and its images.
  void preload(const std::string& name) { file(name); }

  /// These drop what is out of date. No commands may be under way.
  void begin_picture();
  void refresh() { files_.refresh(); }

 private:
  struct File {
    std::unique_ptr<ModelFile> file;  ///< Null if it is broken.
    std::set<std::string> broken_nodes = {};
  };
  struct Generated {
    std::unique_ptr<LoadedModel> model;  ///< Null if it is broken.
    bool is_used = true;
  };

  File& file(const std::string& name);
  const LoadedModel& from_file(const Batch& batch);
  const LoadedModel& generated(const GeometryData& geometry);
  const LoadedModel& placeholder();

  gpu::CommandContext& context_;
  int halvings_;
  std::map<Shape, LoadedModel> shapes_;
  CacheEntries<File> files_;
  std::map<std::size_t, Generated> generated_;
  std::set<std::string> reported_;
  std::optional<LoadedModel> placeholder_;
  std::unique_ptr<gpu::Image> placeholder_image_;
};
