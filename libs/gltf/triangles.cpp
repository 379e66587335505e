#include "libs/gltf/triangles.hpp"

#include <stdexcept>
#include <unordered_map>

#include "libs/gltf/limits.hpp"
#include "libs/gltf/pose.hpp"
#include "libs/gltf/reader.hpp"

namespace holm::gltf {

class RestTriangles {
 public:
  explicit RestTriangles(Model model) : model_(std::move(model)) {
    pose_.evaluate(model_, {});
    for (const Node& node : model_.nodes) places_.emplace(node.name, places_.size());
  }

  HolmGltfTriangles of(const std::string& name) {
    vertices_.clear();
    indices_.clear();
    if (name.empty()) {
      check_size();
      for (std::size_t i = 0; i < model_.nodes.size(); ++i) add(model_.nodes[i], pose_.globals[i]);
    } else if (const auto found = places_.find(name); found != places_.end()) {
      add(model_.nodes[found->second], glm::mat4(1));
    } else {
      throw std::runtime_error("it has no node \"" + name + "\"");
    }
    return {nullptr, reinterpret_cast<const float*>(vertices_.data()), vertices_.size(),
            indices_.data(), indices_.size() / 3};
  }

 private:
  /// Here a mesh counts for each node that shows it.
  void check_size() const {
    std::size_t vertices = 0;
    std::size_t corners = 0;
    for (const Node& node : model_.nodes) {
      if (node.mesh == kNone) continue;
      for (const Primitive& primitive : model_.meshes[node.mesh].primitives) {
        vertices += primitive.positions.size();
        corners += primitive.indices.size();
        if (vertices > kMaxVertices || corners > 3 * kMaxTriangles)
          throw std::runtime_error("it has more than 8,388,608 vertices or 16,777,216 triangles");
      }
    }
  }

  void add(const Node& node, const glm::mat4& matrix) {
    if (node.mesh == kNone) return;
    std::vector<glm::mat4> joints;
    if (node.skin != kNone) {
      const Skin& skin = model_.skins[node.skin];
      for (std::size_t i = 0; i < skin.joints.size(); ++i)
        joints.push_back(pose_.globals[skin.joints[i]] * skin.inverse_binds[i]);
    }
    for (const Primitive& primitive : model_.meshes[node.mesh].primitives) {
      const bool is_skinned = !joints.empty() && !primitive.joints.empty();
      const std::size_t first = vertices_.size();
      for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
        const glm::vec4 point(morphed(node, primitive, i), 1);
        glm::vec4 placed = is_skinned ? glm::vec4(0) : matrix * point;
        for (int k = 0; is_skinned && k < 4; ++k)
          placed += primitive.joint_weights[i][k] * (joints[primitive.joints[i][k]] * point);
        vertices_.emplace_back(placed);
      }
      const bool is_mirrored =
          glm::determinant(is_skinned ? joints[primitive.joints[0].x] : matrix) < 0;
      for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
        for (const std::size_t corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2})
          indices_.push_back(first + primitive.indices[i + corner]);
      }
    }
  }

  [[nodiscard]] glm::vec3 morphed(const Node& node, const Primitive& primitive,
                                  std::size_t vertex) const {
    glm::vec3 point = primitive.positions[vertex];
    for (std::size_t i = 0; i < primitive.targets.size(); ++i) {
      const std::vector<glm::vec3>& offsets = primitive.targets[i].positions;
      if (!offsets.empty()) point += model_.weights[node.first_weight + i] * offsets[vertex];
    }
    return point;
  }

  Model model_;
  Pose pose_;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<glm::vec3> vertices_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace holm::gltf

struct HolmGltfFile {
  std::vector<std::string> dependencies;
  std::optional<holm::gltf::RestTriangles> triangles;
  std::string error;
};

HolmGltfFile* holm_gltf_open(const char* path) {
  auto* file = new HolmGltfFile;
  try {
    file->triangles.emplace(read(path, holm::gltf::Detail::kTriangles, file->dependencies));
  } catch (const std::exception& error) {
    file->error = error.what();
  }
  return file;
}

void holm_gltf_close(HolmGltfFile* file) { delete file; }

const char* holm_gltf_dependency(const HolmGltfFile* file, std::size_t index) {
  return index < file->dependencies.size() ? file->dependencies[index].c_str() : nullptr;
}

HolmGltfTriangles holm_gltf_triangles(HolmGltfFile* file, const char* node, std::size_t node_size) {
  try {
    if (file->triangles) return file->triangles->of({node, node_size});
  } catch (const std::exception& error) {
    file->error = error.what();
  }
  return {.error = file->error.c_str()};
}
