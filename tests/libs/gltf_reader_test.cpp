#include <gmock/gmock.h>

#include <random>

#include "libs/gltf/reader.hpp"
#include "tests/harness/temporary_folder.hpp"
#include "tests/libs/gltf_sample.hpp"

namespace holm::gltf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class GltfReader : public testing::Test {
 protected:
  Model load(const std::string& bytes) {
    folder_.write("model.gltf", bytes);
    dependencies_.clear();
    return read(folder_.path("model.gltf"), Detail::kEverything, dependencies_);
  }

  std::string refusal(const std::string& bytes) try {
    EXPECT_EQ(broken_invariant(load(bytes)), "");
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }

  harness::TemporaryFolder folder_;
  std::vector<std::string> dependencies_;
};

void collect_numbers(Json::Value& json, std::vector<Json::Value*>& numbers) {
  if (json.isNumeric()) numbers.push_back(&json);
  for (Json::Value& inner : json) collect_numbers(inner, numbers);
}

TEST_F(GltfReader, TakesTheSceneAndTheJointsThatItNeeds) {
  const Model model = load(rigged_triangle().glb());
  ASSERT_EQ(model.nodes.size(), 3);
  EXPECT_EQ(model.nodes[0].extras, R"({"id":9007199254740993})");
  EXPECT_EQ(model.find_node("Bone.001"), 2);
  EXPECT_EQ(model.nodes[1].subtree_end, 3);
  EXPECT_THAT(model.skins[0].joints, ElementsAre(1, 2, 1, 1, 1, 2));
  ASSERT_EQ(model.find_clip("clip0"), 0);
  ASSERT_EQ(model.clips[0].channels.size(), 1);
  EXPECT_EQ(model.clips[0].duration, 1.5F);
  EXPECT_THAT(model.clips[0].channels[0].values, ElementsAre(0, 0, 0, 1, 0, 1, 0, 0));
}

TEST_F(GltfReader, DecodesQuantisedAndSparseAttributesAndKeepsTheStrongestJoints) {
  const Model model = load(rigged_triangle().glb());
  const Primitive& primitive = model.meshes[0].primitives.at(0);
  std::vector<std::pair<int, float>> first(4);
  for (int k = 0; k < 4; ++k)
    first[k] = {primitive.joints[0][k], std::round(primitive.joint_weights[0][k] * 200)};
  using testing::Pair;
  EXPECT_THAT(first, UnorderedElementsAre(Pair(1, 50), Pair(3, 50), Pair(4, 40), Pair(5, 60)));
  EXPECT_EQ(primitive.joints[1], glm::u16vec4(1, 0, 0, 0));
  EXPECT_EQ(primitive.coordinates[1].at(0), glm::vec2(-1, 1));
  EXPECT_THAT(primitive.targets.at(0).positions,
              ElementsAre(glm::vec3(0), glm::vec3(0), glm::vec3(1, 0, 0)));
  EXPECT_THAT(model.meshes[0].target_names, ElementsAre("smile"));
  EXPECT_THAT(model.weights, ElementsAre(0.5F));
}

TEST_F(GltfReader, AppliesTheExtensionsOfAMaterial) {
  const Model model = load(rigged_triangle().glb());
  const Material& material = model.materials.at(0);
  EXPECT_EQ(material.emissive, glm::vec3(4, 2, 0));
  EXPECT_EQ(material.occlusion_strength, 0.25F);
  EXPECT_EQ(material.occlusion_map.coordinates, 1);
  // Scaled to (3, 4), turned counter-clockwise in an image whose V goes down, and then moved.
  const glm::vec2 moved = material.occlusion_map.transform * glm::vec3(1, 1, 1);
  EXPECT_LT(glm::distance(moved, glm::vec2(5, -1)), 1e-5F);
  EXPECT_THAT(model.images.at(material.occlusion_map.image).bytes, ElementsAre('h', 'i'));
}

TEST_F(GltfReader, DecompressesDracoAndMeshopt) {
  for (const Sample& sample : {with_draco(rigged_triangle()), with_meshopt(rigged_triangle())}) {
    const Primitive primitive = load(sample.glb()).meshes[0].primitives.at(0);
    std::vector<glm::vec3> corners;
    corners.reserve(3);
    for (const std::uint32_t index : primitive.indices)
      corners.push_back(primitive.positions[index]);
    ASSERT_THAT(corners,
                UnorderedElementsAre(glm::vec3(0), glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)));
    EXPECT_EQ(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), glm::vec3(0, 0, 1));
  }
}

TEST_F(GltfReader, FindsFilesByTheirNamesAsExportersWriteThem) {
  Sample sample = rigged_triangle();
  folder_.write("a+b c 100%.bin", sample.data);
  for (const char* uri : {"a+b%20c%20100%25.bin", "a%2Bb c 100%.bin", ".\\a+b c 100%.bin"}) {
    sample.json["buffers"][0]["uri"] = uri;
    EXPECT_EQ(refusal("\xEF\xBB\xBF" + sample.json.toStyledString()), "") << uri;
  }
  sample.json["buffers"][0]["uri"] = "lost%20one.bin";
  EXPECT_EQ(refusal(sample.glb()), "its buffer \"lost one.bin\" is missing");
  EXPECT_THAT(dependencies_, ElementsAre("lost one.bin", "absent.ktx2"));
}

TEST_F(GltfReader, RefusesSizesThatOnlyTogetherPassALimit) {
  Sample sample = rigged_triangle();
  sample.json["accessors"][0] =
      json_of(R"({"componentType": 5126, "type": "VEC3", "count": 5000000})");
  Sample twice = sample;
  twice.json["meshes"][0]["primitives"].append(sample.primitive());
  EXPECT_THAT(refusal(twice.glb()), HasSubstr("more than 8,388,608 vertices"));
  for (int i = 0; i < 40; ++i) sample.primitive()["targets"].append(json_of(R"({"POSITION": 0})"));
  EXPECT_THAT(refusal(sample.glb()), HasSubstr("more than 2 GiB"));

  sample = with_meshopt(rigged_triangle());
  sample.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 100'000'000;
  EXPECT_THAT(refusal(sample.glb()), HasSubstr("is damaged"));
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_THAT(refusal(R"({"asset": {"version": "2.0"}, "nodes": [{"extras": )" + deep + "}]}"),
              HasSubstr("\"extras\" in nodes[0] is nested more than 32 deep"));
}

TEST_F(GltfReader, RefusesACorruptFileOrGivesASoundModel) {
  const std::vector<Json::Value> wrong = {
      -1, 0, 1, 2, 3, 0.5, 5121, 5126, 4294967295U, 1e300, "x", Json::Value(), Json::arrayValue};
  const std::array samples = {rigged_triangle(), with_draco(rigged_triangle()),
                              with_meshopt(rigged_triangle())};
  std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    Sample sample = samples[round % 3];
    std::vector<Json::Value*> numbers;
    collect_numbers(sample.json, numbers);
    if (round % 2 == 0) *numbers[random() % numbers.size()] = wrong[random() % wrong.size()];
    if (round % 2 == 1) sample.data[random() % sample.data.size()] = static_cast<char>(random());
    std::string bytes = sample.glb();
    if (round % 50 == 0) bytes.resize(random() % bytes.size());
    refused += refusal(bytes).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 500);
  EXPECT_LT(refused, 1250);
}

}  // namespace
}  // namespace holm::gltf
