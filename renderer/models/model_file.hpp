// A glTF file, and what has been made from it on the device.
#pragma once

#include <map>

#include "loading/picture.hpp"
#include "models/loaded_model.hpp"

class ModelFile {
 public:
  /// `dependencies` is as for holm::gltf::read(), and each image is halved `halvings` times. Throws
  /// std::runtime_error.
  ModelFile(const std::filesystem::path& path, std::vector<std::string>& dependencies,
            int halvings);

  /// With no node, all of it. Throws std::runtime_error.
  const LoadedModel& model(gpu::CommandContext& context, const std::string& node, bool is_posed);

 private:
  const gpu::Image* image(gpu::CommandContext& context, int index, int role);

  holm::gltf::Model file_;
  std::vector<Picture> pictures_;
  std::map<std::string, int> nodes_;
  /// By the first node that looks the same.
  std::map<std::pair<int, bool>, std::unique_ptr<LoadedModel>> models_;
  std::map<std::pair<int, bool>, std::unique_ptr<gpu::Image>> images_;
};
