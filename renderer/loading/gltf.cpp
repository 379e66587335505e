#include "loading/gltf.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>
#include <set>

#include "loading/gltf_accessor.hpp"

namespace {

template <glm::length_t Length>
glm::vec<Length, float> vector_or(const std::vector<double>& numbers,
                                  glm::vec<Length, float> vector) {
  if (numbers.size() != Length) return vector;
  for (glm::length_t i = 0; i < Length; ++i) vector[i] = numbers[i];
  return vector;
}

glm::mat4 matrix_of(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  const glm::vec4 rotation = vector_or(node.rotation, glm::vec4(0, 0, 0, 1));
  return glm::scale(glm::translate(glm::mat4(1), vector_or(node.translation, glm::vec3(0))) *
                        glm::mat4_cast(glm::quat(rotation.w, rotation.x, rotation.y, rotation.z)),
                    vector_or(node.scale, glm::vec3(1)));
}

VkSamplerAddressMode address_mode(int wrap) {
  if (wrap == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return wrap == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                                       : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

/// Three for each triangle; none for points and lines.
std::vector<std::uint32_t> triangle_indices(const tinygltf::Model& file,
                                            const tinygltf::Primitive& primitive,
                                            std::size_t vertices) {
  std::vector<std::uint32_t> order(primitive.indices < 0 ? vertices : 0);
  std::iota(order.begin(), order.end(), 0);
  if (primitive.indices >= 0) {
    for (const glm::vec4 index : read_accessor(file, primitive.indices)) {
      const bool is_vertex = index.x >= 0 && index.x < vertices;
      if (!is_vertex) throw std::runtime_error("a triangle has a corner that is no vertex");
      order.push_back(index.x);
    }
  }
  std::vector<std::uint32_t> indices;
  for (std::size_t i = 2; i < order.size(); ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
      indices.insert(indices.end(), {order[i - 2 + i % 2], order[i - 1 - i % 2], order[i]});
    } else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      indices.insert(indices.end(), {order[0], order[i - 1], order[i]});
    } else if (primitive.mode == TINYGLTF_MODE_TRIANGLES && i % 3 == 2) {
      indices.insert(indices.end(), {order[i - 2], order[i - 1], order[i]});
    }
  }
  return indices;
}

/// Gives each triangle vertices of its own, which face as it does.
void add_flat_normals(std::vector<Vertex>& vertices, std::vector<std::uint32_t>& indices) {
  std::vector<Vertex> flat;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const auto position_at = [&](int k) { return vertices[indices[i + k]].position; };
    const glm::vec3 normal = glm::normalize(
        glm::cross(position_at(1) - position_at(0), position_at(2) - position_at(0)));
    for (int k = 0; k < 3; ++k) flat.emplace_back(vertices[indices[i + k]]).normal = normal;
  }
  vertices = std::move(flat);
  std::iota(indices.begin(), indices.end(), 0);
}

class GltfReader {
 public:
  explicit GltfReader(const tinygltf::Model& file) : file_(file) {}

  Model read() && {
    std::vector<std::pair<int, glm::mat4>> pending;
    for (const int root : gltf_item(file_.scenes, std::max(file_.defaultScene, 0), "scene").nodes) {
      pending.emplace_back(root, glm::mat4(1));
    }
    for (std::set<int> visited; !pending.empty();) {
      const auto [index, parent_matrix] = pending.back();
      pending.pop_back();
      if (!visited.insert(index).second) throw std::runtime_error("its nodes are not a tree");
      const tinygltf::Node& node = gltf_item(file_.nodes, index, "node");
      const glm::mat4 matrix = parent_matrix * matrix_of(node);
      for (const int child : node.children) pending.emplace_back(child, matrix);
      if (node.mesh < 0) continue;
      for (const auto& primitive : gltf_item(file_.meshes, node.mesh, "mesh").primitives) {
        add(primitive, node.skin < 0 ? matrix : glm::mat4(1));
      }
    }
    for (const auto& [material, indices] : indices_) {
      Part part = part_for(material);
      part.first_index = model_.indices.size();
      part.index_count = indices.size();
      model_.indices.insert(model_.indices.end(), indices.begin(), indices.end());
      model_.parts.push_back(part);
    }
    if (model_.indices.empty()) throw std::runtime_error("its scene has no triangles");
    return std::move(model_);
  }

 private:
  void add(const tinygltf::Primitive& primitive, const glm::mat4& matrix) {
    std::vector<Vertex> vertices;
    const auto fill = [&](const char* name, auto set) {
      const auto found = primitive.attributes.find(name);
      if (found == primitive.attributes.end()) return false;
      const std::vector<glm::vec4> values = read_accessor(file_, found->second);
      if (vertices.empty()) vertices.resize(values.size());
      if (values.size() != vertices.size())
        throw std::runtime_error("a mesh's attributes differ in length");
      for (std::size_t i = 0; i < values.size(); ++i) set(vertices[i], values[i]);
      return true;
    };
    const glm::mat3 normal_matrix = glm::transpose(glm::inverse(glm::mat3(matrix)));
    if (!fill("POSITION", [&](Vertex& to, glm::vec4 from) { to.position = matrix * from; })) return;
    fill("COLOR_0", [](Vertex& to, glm::vec4 from) { to.color = from; });
    fill("TEXCOORD_0",
         [](Vertex& to, glm::vec4 from) { std::tie(to.u, to.v) = std::pair(from.x, from.y); });
    const bool has_normals = fill("NORMAL", [&](Vertex& to, glm::vec4 from) {
      to.normal = glm::normalize(normal_matrix * glm::vec3(from));
    });
    std::vector<std::uint32_t> indices = triangle_indices(file_, primitive, vertices.size());
    if (indices.empty()) return;
    if (glm::determinant(matrix) < 0) std::ranges::reverse(indices);
    if (!has_normals) add_flat_normals(vertices, indices);
    if (model_.vertices.size() + vertices.size() > kMaxVertices) {
      throw std::runtime_error("it has more than 8,388,608 vertices");
    }
    std::vector<std::uint32_t>& all = indices_[primitive.material];
    for (const std::uint32_t vertex_index : indices)
      all.push_back(model_.vertices.size() + vertex_index);
    model_.vertices.insert(model_.vertices.end(), vertices.begin(), vertices.end());
  }

  Part part_for(int index) {
    if (index < 0) return {};
    const tinygltf::Material& material = gltf_item(file_.materials, index, "material");
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    Part part{.is_double_sided = material.doubleSided,
              .is_blended = material.alphaMode == "BLEND",
              .is_unlit = material.extensions.contains("KHR_materials_unlit")};
    part.surface = {
        .color = vector_or(pbr.baseColorFactor, glm::vec4(1)),
        .emissive = vector_or(material.emissiveFactor, glm::vec3(0)),
        .cutoff = static_cast<float>(material.alphaMode == "MASK" ? material.alphaCutoff : 0),
        .metallic = static_cast<float>(std::max(pbr.metallicFactor, 0.0)),
        .roughness = static_cast<float>(pbr.roughnessFactor),
        .normal_scale =
            static_cast<float>(material.normalTexture.index < 0 ? 0 : material.normalTexture.scale),
        .opaque = part.is_blended ? 0.0F : 1.0F};
    part.maps = {map_for(pbr.baseColorTexture.index), map_for(pbr.metallicRoughnessTexture.index),
                 map_for(material.normalTexture.index), map_for(material.emissiveTexture.index),
                 map_for(material.occlusionTexture.index)};
    return part;
  }

  Part::Map map_for(int index) {
    if (index < 0) return {};
    const tinygltf::Texture& texture = gltf_item(file_.textures, index, "texture");
    const auto [known, is_new] = pictures_.try_emplace(texture.source, model_.pictures.size());
    if (is_new)
      model_.pictures.push_back(picture_of(gltf_item(file_.images, texture.source, "image")));
    if (texture.sampler < 0) return {known->second};
    const tinygltf::Sampler& sampler = gltf_item(file_.samplers, texture.sampler, "sampler");
    const bool is_nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    return {known->second,
            {is_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR, address_mode(sampler.wrapS),
             address_mode(sampler.wrapT)}};
  }

  [[nodiscard]] Picture picture_of(const tinygltf::Image& image) const try {
    if (image.bufferView < 0) return Picture::decode(image.image);
    const tinygltf::BufferView& view =
        gltf_item(file_.bufferViews, image.bufferView, "buffer view");
    const std::span bytes(gltf_item(file_.buffers, view.buffer, "buffer").data);
    const std::span rest = bytes.subspan(std::min(view.byteOffset, bytes.size()));
    return Picture::decode(rest.first(std::min(view.byteLength, rest.size())));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("its image \"" + (image.uri.empty() ? image.name : image.uri) +
                             "\" is missing, or " + error.what());
  }

  const tinygltf::Model& file_;
  Model model_;
  std::map<int, std::vector<std::uint32_t>> indices_;  ///< By material.
  std::map<int, int> pictures_;                        ///< By image.
};

bool keep_encoded(tinygltf::Image* image, int, std::string*, std::string*, int, int,
                  const unsigned char* bytes, int size, void*) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

/// "a%20b" is "a b".
std::string decode_uri(std::string uri) {
  for (std::size_t at = uri.find('%'); at != std::string::npos; at = uri.find('%', at + 1)) {
    uri.replace(at, 3, 1,
                static_cast<char>(std::strtol(uri.substr(at + 1, 2).c_str(), nullptr, 16)));
  }
  return uri;
}

}  // namespace

Model read_gltf(const std::filesystem::path& path, std::vector<std::string>& dependencies) {
  tinygltf::TinyGLTF parser;
  parser.SetImageLoader(keep_encoded, nullptr);
  tinygltf::Model file;
  std::string error;
  std::string warning;
  const bool is_binary = path.extension() == ".glb" || path.extension() == ".GLB";
  const bool is_valid = is_binary ? parser.LoadBinaryFromFile(&file, &error, &warning, path)
                                  : parser.LoadASCIIFromFile(&file, &error, &warning, path);
  if (!is_valid) {
    throw std::runtime_error("it is not valid glTF (" +
                             error.substr(0, std::min<std::size_t>(error.find('\n'), 200)) + ")");
  }
  const auto note = [&](const std::string& uri) {
    if (!uri.empty() && !uri.starts_with("data:")) dependencies.push_back(decode_uri(uri));
  };
  for (const tinygltf::Buffer& buffer : file.buffers) note(buffer.uri);
  for (const tinygltf::Image& image : file.images) note(image.uri);
  for (const std::string& extension : file.extensionsRequired) {
    if (extension == "KHR_materials_unlit" || extension == "KHR_mesh_quantization") continue;
    throw std::runtime_error("it needs the extension " + extension + ", so export it without");
  }
  return GltfReader(file).read();
}
