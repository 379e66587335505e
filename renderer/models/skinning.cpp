#include "models/skinning.hpp"

#include <algorithm>
#include <cstdio>
#include <holm/suggestion.hpp>
#include <set>

#include "models/bounds.hpp"

namespace {

void set_morph(const holm::gltf::Model& file, const std::string& name, float weight,
               holm::gltf::Pose& pose) {
  bool is_known = false;
  for (const holm::gltf::Node& node : file.nodes) {
    if (node.mesh < 0) continue;
    const std::vector<std::string>& names = file.meshes[node.mesh].target_names;
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) continue;
    pose.weights[node.first_weight + (found - names.begin())] = weight;
    is_known = true;
  }
  static std::set<std::string> reported;
  if (is_known || reported.size() >= 20 || !reported.insert(name).second) return;
  std::vector<std::string> known;
  for (const holm::gltf::Mesh& mesh : file.meshes) {
    known.insert(known.end(), mesh.target_names.begin(), mesh.target_names.end());
  }
  std::printf("a model has no morph target \"%s\"%s\n", name.c_str(),
              holm::suggestion(name, known).c_str());
}

}  // namespace

std::vector<Vertex> posed_vertices(const Model& model, const holm::gltf::Pose& pose) {
  std::vector<glm::mat4> matrices;
  matrices.reserve(model.joints.size());
  for (const Joint& joint : model.joints) matrices.push_back(matrix_of(joint, pose));
  std::vector<Vertex> vertices = model.vertices;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    Vertex& vertex = vertices[i];
    const VertexBinding& binding = model.bindings[i];
    for (std::uint32_t k = 0; k < binding.targets; ++k) {
      const float weight = pose.weights[binding.first_weight - 3 * matrices.size() + k];
      vertex.position += weight * glm::vec3(model.morph_offsets[binding.first_offset + 2 * k]);
      vertex.normal += weight * glm::vec3(model.morph_offsets[binding.first_offset + 2 * k + 1]);
    }
    glm::mat4 matrix(0);
    for (int k = 0; k < 4; ++k) matrix += matrices[binding.joints[k]] * binding.weights[k];
    vertex.position = matrix * glm::vec4(vertex.position, 1);
    const glm::vec3 normal = glm::normalize(vertex.normal * glm::inverse(glm::mat3(matrix)));
    if (std::isfinite(normal.x)) vertex.normal = normal;
  }
  return vertices;
}

// A vertex is between where its joints alone would put it, so the joints' spheres hold it.
glm::vec4 sphere_of_all_poses(const Model& model, const holm::gltf::Model& file) {
  std::vector<Bounds> joints(model.joints.size());
  for (std::size_t i = 0; i < model.vertices.size(); ++i) {
    const VertexBinding& binding = model.bindings[i];
    float reach = 0;
    for (std::uint32_t k = 0; k < binding.targets; ++k) {
      reach += glm::length(model.morph_offsets[binding.first_offset + 2 * k]);
    }
    for (int k = 0; k < 4 && binding.weights[k] > 0; ++k) {
      joints[binding.joints[k]].add(model.vertices[i].position, reach);
    }
  }
  Bounds all;
  holm::gltf::Pose pose;
  const auto add = [&](std::span<const holm::gltf::Track> tracks) {
    pose.evaluate(file, tracks);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      if (joints[i].is_empty()) continue;
      const glm::mat4 matrix = matrix_of(model.joints[i], pose);
      const glm::vec4 sphere = joints[i].sphere();
      const float scale =
          std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
      all.add(matrix * glm::vec4(glm::vec3(sphere), 1), sphere.w * scale);
    }
  };
  add({});
  // So many nodes are posed in all, which takes a few tenths of a second.
  constexpr std::size_t kBudget = std::size_t{1} << 22U;
  const std::size_t each =
      kBudget / std::max<std::size_t>(file.clips.size() * file.nodes.size(), 1);
  for (int clip = 0; clip < static_cast<int>(file.clips.size()) && each > 0; ++clip) {
    const float duration = file.clips[clip].duration;
    const auto steps = static_cast<int>(std::min<float>(each, std::min(8 + 30 * duration, 1e3F)));
    for (int step = 0; step <= steps; ++step) {
      add(std::array{holm::gltf::Track{clip, duration * step / steps}});
    }
  }
  return all.sphere();
}

void evaluate_row(const holm::gltf::Model& file, const MeshBlock& block, std::size_t row, float lag,
                  holm::gltf::Pose& pose) {
  static const Posture at_rest;
  const Posture& posture = block.postures.empty() ? at_rest : block.postures[row];
  std::array<holm::gltf::Track, std::tuple_size_v<decltype(posture.tracks)>> tracks;
  std::size_t count = 0;
  const auto node_or_none = [&](int node) {
    return node >= 0 && node < static_cast<int>(file.nodes.size()) ? node : holm::gltf::kNone;
  };
  for (const PoseTrack& track :
       std::span(posture.tracks).first(std::min<std::size_t>(posture.count, tracks.size()))) {
    float time = track.time - lag * track.time_step;
    const float weight = track.weight - lag * track.weight_step;
    if (track.clip < 0 || track.clip >= static_cast<int>(file.clips.size()) ||
        !std::isfinite(time + weight)) {
      continue;
    }
    const float duration = file.clips[track.clip].duration;
    if (track.loops && duration > 0 && (time < 0 || time > duration)) {
      time -= duration * std::floor(time / duration);
    }
    tracks[count++] = {track.clip, time, std::max(weight, 0.0F), track.layer,
                       node_or_none(track.mask)};
  }
  pose.evaluate(file, std::span(tracks).first(count), node_or_none(posture.root));
  if (block.morphs.empty()) return;
  for (const auto& [name, weight] : block.morphs[row]) set_morph(file, name, weight, pose);
}

void write_pose(std::span<const Joint> joints, const holm::gltf::Pose& pose, glm::vec4* slots) {
  for (const Joint& joint : joints) {
    const glm::mat4 matrix = matrix_of(joint, pose);
    for (int row = 0; row < 3; ++row) {
      *slots++ = {matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]};
    }
  }
  for (const float weight : pose.weights) *slots++ = glm::vec4(weight);
}
