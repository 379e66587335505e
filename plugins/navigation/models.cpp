#include "models.hpp"

#include <algorithm>
#include <assets/hint.hpp>
#include <map>
#include <memory>

#include "libs/gltf/triangles.hpp"
#include "report.hpp"

namespace {

struct ModelFile {
  std::vector<assets::File> files;  ///< Its own is the first.
  std::unique_ptr<HolmGltfFile, void (*)(HolmGltfFile*)> gltf{nullptr, holm_gltf_close};
  std::map<std::string, ModelTriangles> nodes;
};

ModelFile open_model(const std::string& name) {
  ModelFile model;
  const assets::File file(name);
  model.files.push_back(file);
  if (!file.exists()) return model;
  model.gltf.reset(holm_gltf_open(file.path().c_str()));
  for (std::size_t i = 0; const char* other = holm_gltf_dependency(model.gltf.get(), i); ++i) {
    model.files.emplace_back(std::filesystem::path(name).parent_path() / other);
  }
  return model;
}

ModelTriangles read_triangles(const ModelFile& model, const std::string& node) {
  const std::string& name = model.files[0].name();
  const std::string fault = "the model \"" + name + "\" cannot be walked on: ";
  if (!model.gltf) {
    report(fault + "there is no such file under assets/" + assets::hint(name));
    return {};
  }
  const HolmGltfTriangles read = holm_gltf_triangles(model.gltf.get(), node.data(), node.size());
  if (read.error != nullptr) {
    report(fault + read.error);
    return {};
  }
  std::vector<Triangle> triangles(read.triangle_count);
  for (std::size_t i = 0; i < 3 * read.triangle_count; ++i) {
    const float* vertex = read.vertices + std::size_t{3} * read.indices[i];
    triangles[i / 3][i % 3] = {vertex[0], vertex[1], vertex[2]};
  }
  const std::uint64_t digest = Digest().add_all<Triangle>(triangles).value();
  return {std::move(triangles), digest};
}

}  // namespace

const ModelTriangles& model_triangles(const std::string& name, const std::string& node) {
  static std::map<std::string, ModelFile> models;
  ModelFile& model = models[name];
  if (model.files.empty() || std::ranges::any_of(model.files, &assets::File::has_changed)) {
    model = open_model(name);
  }
  if (!model.nodes.contains(node)) model.nodes[node] = read_triangles(model, node);
  return model.nodes[node];
}
