#include "models/gltf_model.hpp"

#include <algorithm>
#include <map>

#include "libs/gltf/limits.hpp"
#include "models/clusters.hpp"
#include "models/levels_of_detail.hpp"
#include "models/skinning.hpp"

namespace {

namespace gltf = holm::gltf;

VkSamplerAddressMode address_mode(gltf::Wrap wrap) {
  if (wrap == gltf::Wrap::kClamp) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return wrap == gltf::Wrap::kMirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                     : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

Part part_for(const gltf::Material& material) {
  using Alpha = gltf::Material::Alpha;
  Part part{.is_double_sided = material.is_double_sided,
            .is_blended = material.alpha == Alpha::kBlend,
            .is_unlit = material.is_unlit};
  part.surface = {.color = material.color,
                  .emissive = material.emissive,
                  .cutoff = material.alpha == Alpha::kMask ? material.cutoff : 0,
                  .metallic = std::max(material.metallic, 0.0F),
                  .roughness = material.roughness,
                  .normal_scale = material.normal_map.image < 0 ? 0 : material.normal_scale,
                  .occlusion_strength = material.occlusion_strength,
                  .opaque = part.is_blended ? 0.0F : 1.0F};
  const std::array maps{&material.color_map, &material.surface_map, &material.normal_map,
                        &material.emissive_map, &material.occlusion_map};
  for (int role = 0; role < Part::kRoles; ++role) {
    const gltf::Texture& map = *maps[role];
    part.maps[role] = {map.image,
                       {map.is_nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
                        address_mode(map.wrap_u), address_mode(map.wrap_v)}};
    const auto row = [&](int axis) {
      const glm::vec2 factors(map.transform[0][axis], map.transform[1][axis]);
      return map.coordinates == 0 ? glm::vec4(factors, 0, 0) : glm::vec4(0, 0, factors);
    };
    part.surface.map_rows[role] = {row(0), row(1), {map.transform[2], 0, 0}};
  }
  return part;
}

class GltfModelBuilder {
 public:
  GltfModelBuilder(const gltf::Model& file, int only_node) : file_(file) {
    std::map<int, std::uint32_t> first_joints;
    const int end = only_node < 0 ? static_cast<int>(file.nodes.size()) : only_node + 1;
    for (int index = std::max(only_node, 0); index < end; ++index) {
      const gltf::Node& node = file.nodes[index];
      if (node.mesh < 0) continue;
      for (const gltf::Primitive& primitive : file.meshes[node.mesh].primitives) {
        count(primitive);
        Use use{&node, &primitive, static_cast<std::uint32_t>(model_.joints.size()),
                node.skin >= 0 && !primitive.joints.empty()};
        if (!use.is_skinned) {
          model_.joints.push_back({only_node < 0 || node.skin >= 0 ? index : -1});
        } else if (first_joints.try_emplace(node.skin, use.first_joint).second) {
          const gltf::Skin& skin = file.skins[node.skin];
          for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            model_.joints.push_back({skin.joints[i], skin.inverse_binds[i]});
          }
        } else {
          use.first_joint = first_joints[node.skin];
        }
        uses_[primitive.material].push_back(use);
      }
    }
    rest_.evaluate(file, {});
  }

  Model build(bool posable) && {
    for (const auto& [material, uses] : uses_) {
      const std::size_t first = model_.indices.size();
      for (const Use& use : uses) add(use);
      model_.parts.push_back(material < 0 ? Part() : part_for(file_.materials[material]));
      model_.parts.back().set_triangles(first, model_.indices.size());
    }
    std::vector<Vertex> unposed = std::exchange(model_.vertices, posed_vertices(model_, rest_));
    const bool morphs = !model_.morph_offsets.empty();
    if (!posable) {
      model_.bindings = {};
      model_.morph_offsets = {};
      model_.joints = {};
    }
    model_.measure();
    // What is flat at rest may be a face in another pose.
    if (!posable || !morphs) add_levels_of_detail(model_);
    if (posable) {
      model_.vertices = std::move(unposed);
      model_.sphere = sphere_of_all_poses(model_, file_);
    } else {
      add_clusters(model_);
    }
    return std::move(model_);
  }

 private:
  struct Use {
    const gltf::Node* node;
    const gltf::Primitive* primitive;
    std::uint32_t first_joint;
    bool is_skinned;
  };

  void count(const gltf::Primitive& primitive) {
    vertices_ += primitive.normals.empty() ? primitive.indices.size() : primitive.positions.size();
    offsets_ += primitive.positions.size() * primitive.targets.size();
    triangles_ += primitive.indices.size() / 3;
    if (vertices_ > gltf::kMaxVertices) {
      throw std::runtime_error("it has more than 8,388,608 vertices");
    }
    if (triangles_ > gltf::kMaxTriangles) {
      throw std::runtime_error("it has more than 16,777,216 triangles");
    }
    // Every device takes a storage buffer of that many.
    if (offsets_ > gltf::kMaxVertices / 2) {
      throw std::runtime_error("its morph targets have more than 4,194,304 vertices");
    }
  }

  VertexBinding binding_of(const Use& use, std::size_t vertex) {
    const gltf::Primitive& primitive = *use.primitive;
    VertexBinding binding{.joints = glm::uvec4(use.first_joint),
                          .first_offset = static_cast<std::uint32_t>(model_.morph_offsets.size()),
                          .targets = static_cast<std::uint32_t>(primitive.targets.size()),
                          .first_weight = static_cast<std::uint32_t>(3 * model_.joints.size() +
                                                                     use.node->first_weight)};
    if (use.is_skinned) {
      const glm::vec4 weights = primitive.joint_weights[vertex];
      std::array order{0, 1, 2, 3};
      std::ranges::sort(order, {}, [&](int k) { return -weights[k]; });
      for (int k = 0; k < 4; ++k) {
        binding.weights[k] = weights[order[k]];
        binding.joints[k] += weights[order[k]] > 0 ? primitive.joints[vertex][order[k]] : 0;
      }
    }
    for (const gltf::MorphTarget& target : primitive.targets) {
      for (const auto* offsets : {&target.positions, &target.normals}) {
        model_.morph_offsets.emplace_back(offsets->empty() ? glm::vec3(0) : (*offsets)[vertex], 0);
      }
    }
    return binding;
  }

  void add(const Use& use) {
    const gltf::Primitive& primitive = *use.primitive;
    const std::size_t first_vertex = model_.vertices.size();
    const std::size_t first_index = model_.indices.size();
    for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
      const auto value_or = [i](const auto& values, auto fallback) {
        return values.empty() ? fallback : values[i];
      };
      model_.vertices.push_back({primitive.positions[i],
                                 value_or(primitive.normals, glm::vec3(0)),
                                 {value_or(primitive.coordinates[0], glm::vec2(0)),
                                  value_or(primitive.coordinates[1], glm::vec2(0))},
                                 value_or(primitive.colors, glm::vec4(1))});
      model_.bindings.push_back(binding_of(use, i));
    }
    for (const std::uint32_t index : primitive.indices) {
      model_.indices.push_back(first_vertex + index);
    }
    if (primitive.normals.empty()) model_.add_flat_normals(first_vertex, first_index);
    const Joint& joint = model_.joints[model_.bindings[first_vertex].joints[0]];
    if (glm::determinant(glm::mat3(matrix_of(joint, rest_))) < 0) {
      std::ranges::reverse(std::span(model_.indices).subspan(first_index));
    }
  }

  const gltf::Model& file_;
  gltf::Pose rest_;
  Model model_;
  std::map<int, std::vector<Use>> uses_;  ///< By material.
  std::size_t vertices_ = 0;
  std::size_t triangles_ = 0;
  std::size_t offsets_ = 0;
};

}  // namespace

Model make_gltf_model(const holm::gltf::Model& file, int only_node, bool posable) {
  return GltfModelBuilder(file, only_node).build(posable);
}
