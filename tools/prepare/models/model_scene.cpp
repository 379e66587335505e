// The nodes are written as a scene's JSON, one on each line, and then read like any other scene.
#include "tools/prepare/models/model_scene.hpp"

#include <absl/strings/str_cat.h>

#include <set>

#include "libs/content/documents/document.hpp"
#include "libs/gltf/reader.hpp"
#include "tools/game/text/json_values.hpp"
#include "tools/prepare/models/extras_reader.hpp"
#include "tools/prepare/models/node_components.hpp"

namespace holm::tools {
namespace {

constexpr const char* kTransformType = "transform.Transform";
constexpr const char* kMeshType = "renderer.Mesh";
constexpr const char* kColliderType = "physics.Collider";

class ModelCompiler {
 public:
  ModelCompiler(const ModelSource& source, const gltf::Model& model,
                std::span<const v1::Type> types, const TypeNames& names, ModelScene& result)
      : source_(source),
        model_(model),
        names_(names),
        result_(result),
        extras_(types, names),
        light_unit_(light_unit(model.lights)),
        root_id_(source.name) {
    while (model.find_node(root_id_) != gltf::kNone) root_id_ += '_';
  }

  CompiledScene compile() && {
    const Json::Value root = object({{kTransformType, Json::objectValue},
                                     {"transform.Model", object({{"file", source_.name}})}});
    text_ = R"({"entities": [)" +
            content::canonical_text(object({{"id", root_id_}, {"components", root}}));
    for (std::size_t i = 0; i < model_.nodes.size(); ++i) add_node(static_cast<int>(i));
    text_ += "]}";
    CompiledScene scene;
    try {
      scene = read_scene({source_.shown, std::move(text_)}, names_, nullptr);
    } catch (const DiagnosticError& error) {
      for (const Diagnostic& each : error.diagnostics) {
        if (each.place.line < 2) errors_.add(each);
        if (each.place.line >= 2) errors_.add(at(*lines_.at(each.place.line - 2), each.message()));
      }
    }
    errors_.raise();
    return scene;
  }

 private:
  [[nodiscard]] Diagnostic at(const gltf::Node& node, const std::string& message) const {
    return Diagnostic::of({source_.shown}, "game",
                          absl::StrCat("in the node ", quote(node.name), ", ", message));
  }

  [[nodiscard]] bool has_mesh(const gltf::Node& node) const {
    return node.mesh != gltf::kNone && model_.meshes[node.mesh].has_triangles;
  }

  void add_node(int index) {
    const gltf::Node& node = model_.nodes[index];
    const std::string& parent =
        node.parent == gltf::kNone ? root_id_ : model_.nodes[node.parent].name;
    Json::Value entry = object({{"id", node.name}, {"parent", parent}});
    Json::Value& components = entry["components"] = own_components(node);
    // A skinned mesh is drawn in the model's space, whatever its node says.
    const bool is_skinned = node.skin != gltf::kNone;
    const bool is_leaf = node.subtree_end == index + 1;
    if (is_skinned && is_leaf) {
      entry["parent"] = root_id_;
      components[kTransformType] = Json::objectValue;
    }
    add_extras(node, components);
    if (Json::Value mesh; is_skinned && !is_leaf && components.removeMember(kMeshType, &mesh)) {
      const Json::Value apart = object({{kTransformType, Json::objectValue}, {kMeshType, mesh}});
      add_line(node, object({{"parent", root_id_}, {"components", apart}}));
    }
    add_line(node, entry);
  }

  [[nodiscard]] Json::Value own_components(const gltf::Node& node) const {
    Json::Value all = object({{kTransformType, transform_component(node.rest)},
                              {"transform.Name", object({{"text", node.name}})}});
    if (names_.meanings(kMeshType).empty()) return all;
    if (has_mesh(node)) all[kMeshType] = object({{"model", source_.name}, {"node", node.name}});
    if (node.camera != gltf::kNone)
      all["renderer.Camera"] = camera_component(model_.cameras[node.camera]);
    if (node.light != gltf::kNone) {
      const gltf::Light& light = model_.lights[node.light];
      all[light_type(light)] = light_component(light, light_unit_);
    }
    return all;
  }

  void add_extras(const gltf::Node& node, Json::Value& components) {
    const Extras extras = extras_.read(node.extras);
    result_.has_components |= !extras.components.empty() || !extras.errors.empty();
    for (const std::string& error : extras.errors) errors_.add(at(node, error));
    for (const std::string& warning : extras.warnings) {
      if (warned_.size() < ErrorList::kMost && warned_.insert(warning).second)
        result_.warnings.push_back(at(node, warning).text());
    }
    for (const std::string& type : extras.components.getMemberNames()) {
      const Json::Value& fields = extras.components[type];
      Json::Value& component = components[type];
      if (component.isNull()) component = Json::objectValue;
      if (type == kMeshType && (fields.isMember("model") || fields.isMember("shape")))
        component.clear();
      for (const std::string& field : fields.getMemberNames()) component[field] = fields[field];
      if (fields.isNull()) components.removeMember(type);
    }
    if (components.isMember(kColliderType)) complete_collider(node, components[kColliderType]);
  }

  void complete_collider(const gltf::Node& node, Json::Value& collider) {
    const Json::Value shape = collider.get("shape", "");
    if (shape != "mesh" && shape != "hull") return;
    if (collider.isMember("model") || collider.isMember("points")) return;
    collider["model"] = source_.name;
    if (collider.isMember("node")) return;
    collider["node"] = node.name;
    if (has_mesh(node)) return;
    errors_.add(at(node,
                   "there is no mesh for the Collider; put it on a node that has one, or "
                   "give it a \"model\""));
  }

  void add_line(const gltf::Node& node, const Json::Value& entry) {
    absl::StrAppend(&text_, ",\n", content::canonical_text(entry));
    lines_.push_back(&node);
  }

  const ModelSource& source_;
  const gltf::Model& model_;
  const TypeNames& names_;
  ModelScene& result_;
  ExtrasReader extras_;
  double light_unit_;
  std::string root_id_;
  ErrorList errors_;
  std::set<std::string> warned_;
  std::string text_;
  std::vector<const gltf::Node*> lines_;  ///< From the second on; the first is the root's.
};

}  // namespace

ModelScene compile_model(const ModelSource& source, std::span<const v1::Type> types,
                         const TypeNames& names) {
  ModelScene result;
  const std::string place = Place{source.shown}.text();
  if (names.meanings(kTransformType).empty()) {
    return {.report =
                place + ": a model's nodes need the package \"transform\"; add it to game.toml"};
  }
  try {
    std::vector<std::string> dependencies;
    const gltf::Model model = gltf::read(source.path, gltf::Detail::kHierarchy, dependencies);
    result.scene = ModelCompiler(source, model, types, names, result).compile();
  } catch (const DiagnosticError& error) {
    result.report = error.what();
  } catch (const std::runtime_error& error) {
    result.report = absl::StrCat(place, ": the model cannot be used: ", error.what());
  }
  return result;
}

}  // namespace holm::tools
