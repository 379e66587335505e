#include "tests/libs/gltf_sample.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <json/writer.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "libs/text/json_reader.hpp"

namespace holm::gltf {
namespace {

const std::vector<float> kCorners = {0, 0, 0, 1, 0, 0, 0, 1, 0};

std::string word(std::size_t number) { return {reinterpret_cast<const char*>(&number), 4}; }

bool is_within(int index, std::size_t count) {
  return index == kNone || (index >= 0 && static_cast<std::size_t>(index) < count);
}

bool is_sound(const Primitive& primitive, const Model& model, const Node& node) {
  const std::size_t count = primitive.positions.size();
  const auto fits = [&](const auto& list) { return list.empty() || list.size() == count; };
  bool holds = fits(primitive.normals) && fits(primitive.colors) && fits(primitive.joints) &&
               primitive.joints.size() == primitive.joint_weights.size() &&
               primitive.targets.size() == model.meshes[node.mesh].target_names.size() &&
               node.first_weight + primitive.targets.size() <= model.weights.size() &&
               is_within(primitive.material, model.materials.size()) &&
               primitive.indices.size() % 3 == 0 && std::ranges::max(primitive.indices) < count;
  for (const MorphTarget& target : primitive.targets) holds &= fits(target.positions);
  for (const glm::vec3 point : primitive.positions) holds &= !glm::any(glm::isnan(point));
  for (const glm::vec4 weights : primitive.joint_weights)
    holds &= std::abs(glm::dot(weights, glm::vec4(1)) - 1) < 1e-5F;
  for (const glm::u16vec4 joints : primitive.joints) {
    holds &= node.skin == kNone || std::max({joints.x, joints.y, joints.z, joints.w}) <
                                       model.skins[node.skin].joints.size();
  }
  return holds;
}

}  // namespace

Json::Value json_of(std::string text) {
  Json::Value json;
  if (text::parse_json(text, json)) throw std::logic_error("no JSON: " + text);
  return json;
}

int Sample::add_view(const std::string& bytes) {
  Json::Value& view = json["bufferViews"].append(json_of(R"({"buffer": 0})"));
  view["byteOffset"] = data.size();
  view["byteLength"] = bytes.size();
  data += bytes + std::string(-bytes.size() % 4, '\0');
  return static_cast<int>(json["bufferViews"].size()) - 1;
}

std::string Sample::glb() const {
  const std::string text = Json::FastWriter().write(json);
  const std::string chunks =
      word(text.size()) + "JSON" + text + word(data.size()) + std::string("BIN", 4) + data;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

Sample rigged_triangle() {
  Sample sample{json_of(R"({
    "asset": {"version": "2.0"}, "buffers": [{}], "scenes": [{"nodes": [1]}],
    "nodes": [{"name": "Bone", "children": [2]},
              {"name": "Body", "mesh": 0, "skin": 0, "extras": {"id": 9007199254740993}},
              {"name": "Bone", "translation": [0, 2, 0]}],
    "skins": [{"joints": [0, 2, 0, 0, 0, 2]}],
    "meshes": [{"weights": [0.5], "extras": {"targetNames": ["smile"]}, "primitives": [{
      "attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3, "JOINTS_1": 4, "WEIGHTS_1": 5,
                     "TEXCOORD_1": 6},
      "indices": 1, "material": 0, "targets": [{"POSITION": 9}]}]}],
    "materials": [{"emissiveFactor": [1, 0.5, 0],
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "X_new": {}},
      "occlusionTexture": {"index": 0, "strength": 0.25, "extensions": {"KHR_texture_transform":
        {"offset": [1, 2], "rotation": 1.5707964, "scale": [3, 4], "texCoord": 1}}}}],
    "textures": [{"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}}],
    "images": [{"uri": "data:image/png;base64,aGk="}, {"uri": "absent.ktx2"}],
    "animations": [{"channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}},
                                 {"sampler": 0, "target": {"path": "pointer"}}],
                    "samplers": [{"input": 7, "output": 8, "interpolation": "STEP"}]}]})")};
  using Small = std::vector<std::uint8_t>;
  sample.add_accessor(kCorners, 5126, "VEC3", 3);
  sample.add_accessor(Small{0, 1, 2}, 5121, "SCALAR", 3);
  sample.add_accessor(Small{0, 1, 2, 3, 1, 99, 99, 99, 0, 0, 0, 0}, 5121, "VEC4", 3);
  sample.add_accessor(Small{10, 50, 5, 50, 255, 0, 0, 0, 0, 0, 0, 0}, 5121, "VEC4", 3);
  sample.add_accessor(Small{4, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 5121, "VEC4", 3);
  sample.add_accessor(Small{40, 60, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 5121, "VEC4", 3);
  sample.add_accessor(std::vector<std::int8_t>{-128, 127, 0, 0, 0, 0}, 5120, "VEC2", 3);
  sample.add_accessor(std::vector<float>{0, 1.5}, 5126, "SCALAR", 2);
  sample.add_accessor(std::vector<std::int16_t>{0, 0, 0, 32767, 0, 9, 0, 0}, 5122, "VEC4", 2);
  for (const int index : {3, 5, 6, 8}) sample.json["accessors"][index]["normalized"] = true;
  Json::Value& sparse = sample.json["accessors"].append(json_of(R"({
    "componentType": 5126, "type": "VEC3", "count": 3,
    "sparse": {"count": 1, "indices": {"componentType": 5121}, "values": {"bufferView": 0,
               "byteOffset": 12}}})"))["sparse"];
  sparse["indices"]["bufferView"] = sample.add_view("\2");
  return sample;
}

Sample with_draco(Sample sample) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), kCorners.data(), &kCorners[3],
                                    &kCorners[6]);
  draco::EncoderBuffer bytes;
  if (!draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &bytes).ok())
    throw std::logic_error("Draco cannot encode a triangle");
  Json::Value& extension = sample.primitive()["extensions"]["KHR_draco_mesh_compression"];
  extension["bufferView"] = sample.add_view({bytes.data(), bytes.size()});
  extension["attributes"]["POSITION"] = id;
  for (const int index : {0, 1}) sample.json["accessors"][index].removeMember("bufferView");
  sample.json["extensionsRequired"].append("KHR_draco_mesh_compression");
  return sample;
}

Sample with_meshopt(Sample sample) {
  std::vector<unsigned char> bytes(meshopt_encodeVertexBufferBound(3, 12));
  bytes.resize(meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), kCorners.data(), 3, 12));
  const int packed = sample.add_view({bytes.begin(), bytes.end()});
  Json::Value extension = sample.json["bufferViews"][packed];
  extension["count"] = 3;
  extension["byteStride"] = 12;
  extension["mode"] = "ATTRIBUTES";
  sample.json["buffers"].append(json_of(R"({"byteLength": 36})"));
  sample.json["bufferViews"][0]["buffer"] = 1;
  sample.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = extension;
  sample.json["extensionsRequired"].append("EXT_meshopt_compression");
  return sample;
}

std::string broken_invariant(const Model& model) {
  std::set<std::string> names{""};
  for (int i = 0; i < std::ssize(model.nodes); ++i) {
    const Node& node = model.nodes[i];
    if (!names.insert(node.name).second || node.parent >= i || node.subtree_end <= i ||
        !is_within(node.mesh, model.meshes.size()) || !is_within(node.skin, model.skins.size()) ||
        std::abs(glm::length(node.rest.rotation) - 1) > 1e-5F) {
      return "a node";
    }
    if (node.mesh == kNone) continue;
    for (const Primitive& primitive : model.meshes[node.mesh].primitives) {
      if (!is_sound(primitive, model, node)) return "a primitive";
    }
  }
  for (const Skin& skin : model.skins) {
    if (skin.joints.size() != skin.inverse_binds.size() || std::ranges::count(skin.joints, kNone))
      return "a skin";
  }
  for (const Clip& clip : model.clips) {
    for (const Channel& channel : clip.channels) {
      const std::size_t each = channel.interpolation == Channel::Interpolation::kCubic ? 3 : 1;
      if (channel.node == kNone || channel.times.empty() ||
          channel.values.size() != channel.times.size() * channel.width * each) {
        return "a channel";
      }
    }
  }
  return "";
}

}  // namespace holm::gltf
