#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "libs/gltf/sections.hpp"

namespace holm::gltf {
namespace {

Wrap wrap_of(const Property& mode) {
  constexpr std::size_t kClampToEdge = 33071;
  constexpr std::size_t kMirroredRepeat = 33648;
  if (mode.whole(0) == kClampToEdge) return Wrap::kClamp;
  return mode.whole(0) == kMirroredRepeat ? Wrap::kMirror : Wrap::kRepeat;
}

glm::mat3x2 texture_matrix(const Property& transform) {
  const float angle = transform["rotation"].number(0);
  const glm::vec2 scale = transform["scale"].vector(glm::vec2(1));
  return {scale.x * glm::vec2(std::cos(angle), -std::sin(angle)),
          scale.y * glm::vec2(std::sin(angle), std::cos(angle)),
          transform["offset"].vector(glm::vec2(0))};
}

class MaterialReader {
 public:
  MaterialReader(Document& document, bool with_bytes, Model& model)
      : document_(document), with_bytes_(with_bytes), model_(model) {}

  Material material_of(const Property& json) {
    const Property pbr = json["pbrMetallicRoughness"];
    const float strength =
        json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
    Material material{.color = pbr["baseColorFactor"].vector(glm::vec4(1)),
                      .emissive = glm::clamp(json["emissiveFactor"].vector(glm::vec3(0)) * strength,
                                             0.0F, std::numeric_limits<float>::max()),
                      .metallic = std::clamp(pbr["metallicFactor"].number(1), 0.0F, 1.0F),
                      .roughness = std::clamp(pbr["roughnessFactor"].number(1), 0.0F, 1.0F),
                      .normal_scale = json["normalTexture"]["scale"].number(1),
                      .occlusion_strength = json["occlusionTexture"]["strength"].number(1),
                      .cutoff = json["alphaCutoff"].number(0.5F),
                      .is_double_sided = json["doubleSided"].flag(),
                      .is_unlit = static_cast<bool>(json.extension("KHR_materials_unlit")),
                      .color_map = texture_of(pbr["baseColorTexture"]),
                      .surface_map = texture_of(pbr["metallicRoughnessTexture"]),
                      .normal_map = texture_of(json["normalTexture"]),
                      .emissive_map = texture_of(json["emissiveTexture"]),
                      .occlusion_map = texture_of(json["occlusionTexture"])};
    if (json["alphaMode"].text() == "MASK") material.alpha = Material::Alpha::kMask;
    if (json["alphaMode"].text() == "BLEND") material.alpha = Material::Alpha::kBlend;
    return material;
  }

 private:
  Texture texture_of(const Property& use) {
    constexpr std::size_t kNearest = 9728;
    if (!use) return {};
    const Property texture = document_["textures"].item(use["index"].whole(), "texture");
    if (!texture["source"]) return {};
    const Property transform = use.extension("KHR_texture_transform");
    const Property sampler = texture["sampler"]
                                 ? document_["samplers"].item(texture["sampler"].whole(), "sampler")
                                 : Property();
    return {.image = image_at(texture["source"].whole()),
            .coordinates = transform["texCoord"].whole(use["texCoord"].whole(0)) == 0 ? 0 : 1,
            .transform = texture_matrix(transform),
            .is_nearest = sampler["magFilter"].whole(0) == kNearest,
            .wrap_u = wrap_of(sampler["wrapS"]),
            .wrap_v = wrap_of(sampler["wrapT"])};
  }

  int image_at(std::size_t index) {
    const auto [known, is_new] = places_.try_emplace(index, model_.images.size());
    if (!is_new) return known->second;
    const Property json = document_["images"].item(index, "image");
    Image& image = model_.images.emplace_back(Image{.name = file_of(json["uri"].text())});
    if (image.name.empty()) image.name = json["name"].text();
    if (image.name.empty()) image.name = "image" + std::to_string(index);
    if (with_bytes_ && json["bufferView"]) {
      const Bytes bytes = document_.view(json["bufferView"].whole());
      document_.reserve(bytes.size());
      image.bytes.assign(bytes.begin(), bytes.end());
    } else if (with_bytes_) {
      image.bytes = document_.read_uri(json["uri"], "its image \"" + image.name + "\"");
    }
    return known->second;
  }

  Document& document_;
  bool with_bytes_;
  Model& model_;
  std::map<std::size_t, int> places_;  ///< In Model::images, of the file's images.
};

}  // namespace

void read_materials(Document& document, bool with_bytes, Model& model) {
  document.reserve(document["materials"].size(), sizeof(Material));
  MaterialReader reader(document, with_bytes, model);
  for (const Property& material : document["materials"].items())
    model.materials.push_back(reader.material_of(material));
}

}  // namespace holm::gltf
