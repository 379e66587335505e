#include "models/model_file.hpp"

#include <holm/suggestion.hpp>

#include "libs/gltf/reader.hpp"
#include "loading/texture.hpp"
#include "models/gltf_model.hpp"

ModelFile::ModelFile(const std::filesystem::path& path, std::vector<std::string>& dependencies,
                     int halvings)
    : file_(holm::gltf::read(path, holm::gltf::Detail::kEverything, dependencies)) {
  for (holm::gltf::Image& image : file_.images) {
    try {
      pictures_.push_back(Picture::decode(image.bytes));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("its image \"" + image.name + "\" is damaged: " + error.what());
    }
    for (int i = 0; i < halvings; ++i) pictures_.back() = pictures_.back().downsampled(false);
    image.bytes = {};
  }
  std::map<int, int> first_with_mesh;
  for (int index = 0; index < static_cast<int>(file_.nodes.size()); ++index) {
    const holm::gltf::Node& node = file_.nodes[index];
    const bool is_rigid =
        node.mesh >= 0 && node.skin < 0 && file_.meshes[node.mesh].target_names.empty();
    nodes_[node.name] =
        is_rigid ? first_with_mesh.try_emplace(node.mesh, index).first->second : index;
  }
  nodes_[""] = holm::gltf::kNone;
}

const gpu::Image* ModelFile::image(gpu::CommandContext& context, int index, int role) {
  if (index < 0) return nullptr;
  const bool is_color = role == Part::kColor || role == Part::kEmissive;
  std::unique_ptr<gpu::Image>& image = images_[{index, is_color}];
  if (!image) image = make_texture(context, pictures_[index], is_color);
  return image.get();
}

const LoadedModel& ModelFile::model(gpu::CommandContext& context, const std::string& node,
                                    bool is_posed) {
  const auto found = nodes_.find(node);
  if (found == nodes_.end()) {
    std::vector<std::string> names;
    names.reserve(file_.nodes.size());
    for (const holm::gltf::Node& each : file_.nodes) names.push_back(each.name);
    throw std::runtime_error("it has no node \"" + node + "\"" + holm::suggestion(node, names));
  }
  std::unique_ptr<LoadedModel>& loaded = models_[{found->second, is_posed}];
  if (loaded) return *loaded;
  const Model model = make_gltf_model(file_, found->second, is_posed);
  if (model.parts.empty() && node.empty()) throw std::runtime_error("its scene has no triangles");
  loaded = std::make_unique<LoadedModel>(context, model);
  loaded->file = &file_;
  for (std::size_t i = 0; i < model.parts.size(); ++i) {
    for (int role = 0; role < Part::kRoles; ++role) {
      loaded->maps[i][role] = image(context, model.parts[i].maps[role].image, role);
    }
  }
  return *loaded;
}
