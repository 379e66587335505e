#include <algorithm>
#include <cmath>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "libs/gltf/accessor.hpp"
#include "libs/gltf/limits.hpp"
#include "libs/gltf/sections.hpp"

namespace holm::gltf {
namespace {

/// glTF allows no shear. In doubles, since the square of a large float is no float.
LocalTransform decompose(const Property& numbers) {
  const glm::dmat4 matrix(glm::make_mat4(numbers.numbers(16).data()));
  glm::dmat3 axes(matrix);
  glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) scale.x = -scale.x;
  for (int i = 0; i < 3; ++i) {
    if (std::abs(scale[i]) > std::numeric_limits<float>::max()) numbers.refuse("is too large");
    if (scale[i] != 0) axes[i] /= scale[i];
  }
  for (int i = 0; i < 3; ++i) {
    if (scale[i] == 0) axes[i] = glm::cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
  }
  return {glm::vec3(matrix[3]), glm::quat(glm::normalize(glm::quat_cast(axes))), glm::vec3(scale)};
}

LocalTransform transform_of(const Property& node) {
  if (node["matrix"]) return decompose(node["matrix"]);
  const glm::vec4 turn = node["rotation"].vector(glm::vec4(0, 0, 0, 1));
  return {node["translation"].vector(glm::vec3(0)),
          glm::quat(glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z))),
          node["scale"].vector(glm::vec3(1))};
}

Camera camera_of(const Property& json) {
  Camera camera{.is_orthographic = json["type"].text() == "orthographic"};
  const Property lens = json[camera.is_orthographic ? "orthographic" : "perspective"];
  if (camera.is_orthographic) {
    camera.height = 2 * std::min(std::abs(lens["ymag"].number()), 1e30F);
  } else {
    camera.fov = lens["yfov"].number();
  }
  camera.near = lens["znear"].number(camera.near);
  if (lens["zfar"]) camera.far = lens["zfar"].number();
  return camera;
}

Light light_of(const Property& json) {
  Light light{.color = json["color"].vector(glm::vec3(1)),
              .intensity = json["intensity"].number(1)};
  if (json["range"].number(0) > 0) light.range = json["range"].number();
  if (json["type"].text() == "directional") light.kind = Light::Kind::kDirectional;
  if (json["type"].text() == "spot") {
    light.kind = Light::Kind::kSpot;
    light.inner_angle = json["spot"]["innerConeAngle"].number(0);
    light.outer_angle = json["spot"]["outerConeAngle"].number(glm::quarter_pi<float>());
  }
  return light;
}

Mesh without_primitives(const Property& json) {
  Mesh mesh;
  for (const Property& primitive : json["primitives"].items()) {
    mesh.target_names.resize(std::max(mesh.target_names.size(), primitive["targets"].size()));
    mesh.has_triangles |= has_triangles(primitive);
  }
  // The names are a custom of exporters, and not part of glTF.
  const Property names = json["extras"].is_object() ? json["extras"]["targetNames"] : Property();
  for (std::size_t i = 0; names.is_list() && i < std::min(names.size(), mesh.target_names.size());
       ++i) {
    if (const Property name = names.item(i, "name"); name.is_text())
      mesh.target_names[i] = name.text();
  }
  make_unique(mesh.target_names, "target");
  return mesh;
}

class NodeReader {
 public:
  NodeReader(Document& document, Model& model)
      : document_(document),
        model_(model),
        nodes_(document["nodes"].items()),
        parents_(nodes_.size(), kNone),
        places_(nodes_.size(), kNone) {}

  std::vector<int> read() && {
    find_parents();
    model_.skins.resize(document_["skins"].size());
    for (const int root : roots()) add_tree(root, true);
    std::vector<int> shown_skins;
    shown_skins.reserve(model_.nodes.size());
    for (const Node& node : model_.nodes) shown_skins.push_back(node.skin);
    for (const int skin : shown_skins) {
      if (skin != kNone && model_.skins[skin].joints.empty()) read_skin(skin);
    }
    name_nodes();
    return std::move(places_);
  }

 private:
  [[noreturn]] static void refuse_tree() { throw std::runtime_error("its nodes are not a tree"); }
  [[nodiscard]] int node_at(const Property& index) const {
    return index.index(nodes_.size(), "node");
  }

  void find_parents() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      for (const Property& child : nodes_[i]["children"].items()) {
        if (std::exchange(parents_[node_at(child)], i) != kNone) refuse_tree();
      }
    }
  }

  /// A file with no scene, such as a library of clips, has all its nodes.
  [[nodiscard]] std::vector<int> roots() const {
    std::vector<int> found;
    if (document_["scenes"].size() == 0 && !document_["scene"]) {
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (parents_[i] == kNone) found.push_back(static_cast<int>(i));
      }
      return found;
    }
    const Property scene = document_["scenes"].item(document_["scene"].whole(0), "scene");
    for (const Property& root : scene["nodes"].items()) found.push_back(node_at(root));
    return found;
  }

  void add_tree(int root, bool is_shown) {
    const int first = static_cast<int>(model_.nodes.size());
    for (std::vector<std::pair<int, int>> pending = {{root, kNone}}; !pending.empty();) {
      const auto [index, parent] = pending.back();
      pending.pop_back();
      const int place = static_cast<int>(model_.nodes.size());
      if (std::exchange(places_[index], place) != kNone) refuse_tree();
      const Property& json = nodes_[index];
      Node node{.parent = parent, .subtree_end = place + 1, .rest = transform_of(json)};
      node.first_weight = model_.weights.size();
      if (is_shown) add_contents(json, node);
      model_.nodes.push_back(std::move(node));
      for (std::size_t i = json["children"].size(); i-- > 0;)
        pending.emplace_back(node_at(json["children"].item(i, "child")), place);
    }
    for (int i = static_cast<int>(model_.nodes.size()) - 1; i > first; --i) {
      int& end = model_.nodes[model_.nodes[i].parent].subtree_end;
      end = std::max(end, model_.nodes[i].subtree_end);
    }
  }

  void add_contents(const Property& json, Node& node) {
    node.camera = json["camera"].index(model_.cameras.size(), "camera");
    node.light =
        json.extension("KHR_lights_punctual")["light"].index(model_.lights.size(), "light");
    node.extras = json["extras"].json();
    node.mesh = json["mesh"].index(model_.meshes.size(), "mesh");
    if (node.mesh == kNone) return;
    node.skin = json["skin"].index(model_.skins.size(), "skin");
    const Property weights =
        json["weights"] ? json["weights"] : document_["meshes"].item(node.mesh, "mesh")["weights"];
    const std::size_t count = model_.meshes[node.mesh].target_names.size();
    document_.reserve(count, sizeof(float));
    for (std::size_t i = 0; i < count; ++i)
      model_.weights.push_back(i < weights.size() ? weights.item(i, "weight").number() : 0);
  }

  void read_skin(int index) {
    const Property json = document_["skins"].item(index, "skin");
    Skin& skin = model_.skins[index];
    for (const Property& joint : json["joints"].items()) {
      if (places_[node_at(joint)] == kNone) add_tree(root_of(node_at(joint)), false);
      skin.joints.push_back(places_[node_at(joint)]);
    }
    if (skin.joints.empty()) json.refuse("has no joints");
  }

  [[nodiscard]] int root_of(int node) const {
    for (std::size_t steps = 0; parents_[node] != kNone; node = parents_[node]) {
      if (++steps > nodes_.size()) refuse_tree();
    }
    return node;
  }

  void name_nodes() {
    std::vector<std::string> names(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (places_[i] != kNone) names[i] = nodes_[i]["name"].text();
    }
    make_unique(names, "node");
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (places_[i] != kNone) model_.nodes[places_[i]].name = std::move(names[i]);
    }
  }

  Document& document_;
  Model& model_;
  /// All three are in the file's order.
  std::vector<Property> nodes_;
  std::vector<int> parents_;
  std::vector<int> places_;
};

}  // namespace

std::vector<int> read_nodes(Document& document, Model& model) {
  if (document["nodes"].size() > kMaxNodes)
    throw std::runtime_error("it has more than 1,048,576 nodes");
  for (const Property& camera : document["cameras"].items())
    model.cameras.push_back(camera_of(camera));
  for (const Property& light : document["extensions"]["KHR_lights_punctual"]["lights"].items())
    model.lights.push_back(light_of(light));
  for (const Property& mesh : document["meshes"].items())
    model.meshes.push_back(without_primitives(mesh));
  return NodeReader(document, model).read();
}

void read_inverse_binds(Document& document, Model& model) {
  for (std::size_t index = 0; index < model.skins.size(); ++index) {
    const Property json = document["skins"].item(index, "skin");
    Skin& skin = model.skins[index];
    document.reserve(skin.joints.size(), sizeof(glm::mat4));
    skin.inverse_binds.assign(skin.joints.size(), glm::mat4(1));
    if (!json["inverseBindMatrices"]) continue;
    const Accessor matrices(document, json["inverseBindMatrices"]);
    if (matrices.count() < skin.joints.size()) json.refuse("has fewer matrices than joints");
    document.reserve(matrices.count(), sizeof(glm::mat4));
    const std::vector<float> numbers = matrices.finite_floats(16);
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
      skin.inverse_binds[i] = glm::make_mat4(&numbers[16 * i]);
  }
}

}  // namespace holm::gltf
