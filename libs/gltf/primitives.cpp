#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "libs/gltf/draco_mesh.hpp"
#include "libs/gltf/limits.hpp"
#include "libs/gltf/sections.hpp"

namespace holm::gltf {
namespace {

constexpr std::size_t kTriangleList = 4;
constexpr std::size_t kTriangleStrip = 5;
constexpr std::size_t kTriangleFan = 6;
/// Of JOINTS_n and WEIGHTS_n. Further ones are left out.
constexpr std::size_t kMaxJointSets = 8;

/// Reads a primitive in two steps, so that the size of all is known before any is decoded.
class PrimitiveReader {
 public:
  PrimitiveReader(Document& document, const Property& json, std::size_t target_count)
      : document_(document),
        json_(json),
        mode_(json["mode"].whole(kTriangleList)),
        target_count_(target_count),
        vertex_count_(Accessor(document, json["attributes"]["POSITION"]).count()),
        corner_count_(json["indices"] ? Accessor(document, json["indices"]).count()
                                      : vertex_count_) {}

  [[nodiscard]] std::size_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] std::size_t triangle_count() const {
    return mode_ == kTriangleList ? corner_count_ / 3 : std::max<std::size_t>(corner_count_, 2) - 2;
  }

  void reserve() const {
    constexpr std::size_t kBytesOfVertex = 80;
    std::size_t offsets = 0;
    for (const Property& target : json_["targets"].items())
      offsets += (target["POSITION"] ? 1 : 0) + (target["NORMAL"] ? 1 : 0);
    document_.reserve(vertex_count_, kBytesOfVertex + offsets * sizeof(glm::vec3));
    document_.reserve(triangle_count(), 3 * sizeof(std::uint32_t));
    document_.reserve(target_count_, sizeof(MorphTarget));
  }

  Primitive read(std::size_t material_count) {
    std::optional<DracoMesh> compressed;
    if (const Property extension = json_.extension("KHR_draco_mesh_compression")) {
      // Some exporters state the count from before the encoder split vertices along seams.
      draco_ = &compressed.emplace(document_, extension, std::max(vertex_count_, corner_count_),
                                   triangle_count());
      document_.reserve(std::max(draco_->vertex_count(), vertex_count_) - vertex_count_, 80);
      vertex_count_ = draco_->vertex_count();
    }
    Primitive primitive{.positions = attribute("POSITION", glm::vec3(0)),
                        .normals = attribute("NORMAL", glm::vec3(0)),
                        .coordinates = {attribute("TEXCOORD_0", glm::vec2(0)),
                                        attribute("TEXCOORD_1", glm::vec2(0))},
                        .colors = attribute("COLOR_0", glm::vec4(1)),
                        .indices = triangles(),
                        .material = json_["material"].index(material_count, "material")};
    for (glm::vec3& normal : primitive.normals) {
      const double length = glm::length(glm::dvec3(normal));
      normal = length > 0 ? glm::vec3(glm::dvec3(normal) / length) : glm::vec3(0, 1, 0);
    }
    add_joints(primitive);
    draco_ = nullptr;
    for (const Property& target : json_["targets"].items()) {
      primitive.targets.push_back(
          {vectors(target, "POSITION", glm::vec3(0)), vectors(target, "NORMAL", glm::vec3(0))});
    }
    primitive.targets.resize(target_count_);
    return primitive;
  }

 private:
  template <class Vector>
  std::vector<Vector> attribute(const std::string& name, Vector fallback) const {
    return vectors(json_["attributes"], name, fallback);
  }

  /// `fallback` stands in for what an element lacks. Exporters write NaN for the normals and
  /// coordinates of triangles with no area, so it stands in for those too.
  template <class Vector>
  std::vector<Vector> vectors(const Property& attributes, const std::string& name,
                              Vector fallback) const {
    if (!attributes[name.c_str()]) return {};
    const Accessor accessor(document_, attributes[name.c_str()]);
    const bool is_compressed = draco_ != nullptr && draco_->has(name.c_str());
    if (!is_compressed && accessor.count() != vertex_count_)
      throw std::runtime_error("a mesh's attributes differ in length");
    const std::size_t width = accessor.width();
    if (std::cmp_not_equal(width, Vector::length()) && (name != "COLOR_0" || width != 3))
      accessor.json()["type"].refuse("does not suit " + name);
    const std::vector<float> numbers =
        is_compressed ? draco_->floats(name.c_str(), accessor) : accessor.floats();
    if (name == "POSITION") require_finite(numbers, accessor.json());
    std::vector<Vector> all(vertex_count_, fallback);
    for (std::size_t i = 0; i < vertex_count_; ++i) {
      for (std::size_t k = 0; k < width; ++k) {
        if (std::isfinite(numbers[i * width + k])) all[i][k] = numbers[i * width + k];
      }
    }
    return all;
  }

  [[nodiscard]] std::vector<std::uint32_t> triangles() const {
    std::vector<std::uint32_t> order;
    if (draco_ != nullptr) {
      order = draco_->indices();
    } else if (json_["indices"]) {
      order = Accessor(document_, json_["indices"]).indices();
    } else {
      order.resize(vertex_count_);
      std::iota(order.begin(), order.end(), 0);
    }
    if (std::ranges::any_of(order, [&](std::uint32_t index) { return index >= vertex_count_; }))
      throw std::runtime_error("a triangle has a corner that is no vertex");
    if (mode_ == kTriangleList || draco_ != nullptr) {
      order.resize(order.size() / 3 * 3);
      return order;
    }
    std::vector<std::uint32_t> indices;
    for (std::size_t i = 2; i < order.size(); ++i) {
      indices.push_back(order[mode_ == kTriangleStrip ? i - 2 + i % 2 : 0]);
      indices.push_back(order[mode_ == kTriangleStrip ? i - 1 - i % 2 : i - 1]);
      indices.push_back(order[i]);
    }
    return indices;
  }

  void add_joints(Primitive& primitive) const {
    for (std::size_t set = 0; set < kMaxJointSets; ++set) {
      const auto joints = attribute("JOINTS_" + std::to_string(set), glm::vec4(0));
      const auto weights = attribute("WEIGHTS_" + std::to_string(set), glm::vec4(0));
      if (joints.empty() || weights.empty()) break;
      primitive.joints.resize(vertex_count_, glm::u16vec4(0));
      primitive.joint_weights.resize(vertex_count_, glm::vec4(0));
      for (std::size_t i = 0; i < vertex_count_; ++i) {
        for (int k = 0; k < 4; ++k)
          keep_if_strong(joints[i][k], weights[i][k], primitive.joints[i],
                         primitive.joint_weights[i]);
      }
    }
    for (glm::vec4& weights : primitive.joint_weights) {
      const double sum = glm::dot(glm::dvec4(weights), glm::dvec4(1));
      weights = sum > 0 ? glm::vec4(glm::dvec4(weights) / sum) : glm::vec4(1, 0, 0, 0);
    }
  }

  static void keep_if_strong(float joint, float weight, glm::u16vec4& joints, glm::vec4& weights) {
    int weakest = 0;
    for (int k = 1; k < 4; ++k) weakest = weights[k] < weights[weakest] ? k : weakest;
    if (weight <= weights[weakest]) return;
    joints[weakest] = static_cast<std::uint16_t>(std::clamp(joint, 0.0F, 65535.0F));
    weights[weakest] = weight;
  }

  Document& document_;
  Property json_;
  std::size_t mode_;
  std::size_t target_count_;
  std::size_t vertex_count_;
  std::size_t corner_count_;
  const DracoMesh* draco_ = nullptr;  ///< Only while the attributes are read.
};

void check_totals(const std::vector<std::pair<int, PrimitiveReader>>& readers) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const auto& [mesh, reader] : readers) {
    vertices += reader.vertex_count();
    triangles += reader.triangle_count();
  }
  if (vertices > kMaxVertices) throw std::runtime_error("it has more than 8,388,608 vertices");
  if (triangles > kMaxTriangles) throw std::runtime_error("it has more than 16,777,216 triangles");
}

void check_joints(const Model& model) {
  std::vector<std::size_t> highest(model.meshes.size());
  for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
    for (const Primitive& primitive : model.meshes[mesh].primitives) {
      for (const glm::u16vec4 joints : primitive.joints)
        highest[mesh] =
            std::max<std::size_t>({highest[mesh], joints.x, joints.y, joints.z, joints.w});
    }
  }
  for (const Node& node : model.nodes) {
    if (node.skin != kNone && highest[node.mesh] >= model.skins[node.skin].joints.size())
      throw std::runtime_error("a vertex has a joint that its skin lacks");
  }
}

}  // namespace

bool has_triangles(const Property& primitive) {
  const std::size_t mode = primitive["mode"].whole(kTriangleList);
  if (mode > kTriangleFan) primitive["mode"].refuse("is unknown");
  return mode >= kTriangleList && primitive["attributes"]["POSITION"];
}

void read_primitives(Document& document, Model& model) {
  std::vector<bool> is_seen(model.meshes.size());
  std::vector<std::pair<int, PrimitiveReader>> readers;
  for (const Node& node : model.nodes) {
    if (node.mesh == kNone || is_seen[node.mesh]) continue;
    is_seen[node.mesh] = true;
    const std::size_t targets = model.meshes[node.mesh].target_names.size();
    for (const Property& json : document["meshes"].item(node.mesh, "mesh")["primitives"].items()) {
      if (has_triangles(json))
        readers.emplace_back(node.mesh, PrimitiveReader(document, json, targets));
    }
  }
  check_totals(readers);
  for (const auto& [mesh, reader] : readers) reader.reserve();
  for (auto& [mesh, reader] : readers) {
    Primitive primitive = reader.read(model.materials.size());
    if (!primitive.indices.empty()) model.meshes[mesh].primitives.push_back(std::move(primitive));
  }
  check_totals(readers);
  check_joints(model);
}

}  // namespace holm::gltf
