// A glTF 2.0 file, decoded and checked. Every index in a Model is in range and every number is
// finite, so its users check nothing.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_precision.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holm::gltf {

inline constexpr int kNone = -1;

/// Relative to the parent node.
struct LocalTransform {
  glm::vec3 translation{0};
  glm::quat rotation{1, 0, 0, 0};
  glm::vec3 scale{1};
};

struct Node {
  /// Unique in the file, and never empty.
  std::string name;
  int parent = kNone;
  /// Its descendants are the nodes after it, up to but without this one.
  int subtree_end = 0;
  LocalTransform rest;
  int mesh = kNone;
  int skin = kNone;
  int camera = kNone;
  int light = kNone;
  /// Where its mesh's morph weights begin in Model::weights.
  std::uint32_t first_weight = 0;
  std::string extras;  ///< As JSON; empty if it has none.
};

/// Offsets from a primitive's own values. Each list is empty, or has one for each vertex.
struct MorphTarget {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
};

/// Triangles. Each attribute but the positions is empty, or has one value for each vertex.
struct Primitive {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::array<std::vector<glm::vec2>, 2> coordinates;
  std::vector<glm::vec4> colors;
  /// The four strongest, as places in the skin of each node that has the mesh.
  std::vector<glm::u16vec4> joints;
  std::vector<glm::vec4> joint_weights;  ///< Each sums to 1.
  std::vector<MorphTarget> targets;      ///< As many as its mesh has names.
  std::vector<std::uint32_t> indices;    ///< Three for each triangle, and at least three.
  int material = kNone;
};

struct Mesh {
  std::vector<Primitive> primitives;
  std::vector<std::string> target_names;
  bool has_triangles = false;  ///< Known also if the primitives were not decoded.
};

struct Skin {
  std::vector<int> joints;  ///< Nodes.
  std::vector<glm::mat4> inverse_binds;
};

enum class Wrap : std::uint8_t { kRepeat, kClamp, kMirror };

struct Texture {
  int image = kNone;
  int coordinates = 0;       ///< 0 or 1.
  glm::mat3x2 transform{1};  ///< Applies to (u, v, 1).
  bool is_nearest = false;
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
};

struct Material {
  enum class Alpha : std::uint8_t { kOpaque, kMask, kBlend };

  glm::vec4 color{1};     ///< Linear, as all colours here are.
  glm::vec3 emissive{0};  ///< With its strength.
  float metallic = 1;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float cutoff = 0.5F;
  Alpha alpha = Alpha::kOpaque;
  bool is_double_sided = false;
  bool is_unlit = false;
  Texture color_map, surface_map, normal_map, emissive_map, occlusion_map;
};

struct Image {
  std::string name;                  ///< For messages.
  std::vector<unsigned char> bytes;  ///< Still encoded.
};

struct Channel {
  enum class Path : std::uint8_t { kTranslation, kRotation, kScale, kWeights };
  enum class Interpolation : std::uint8_t { kStep, kLinear, kCubic };

  int node = 0;
  Path path = Path::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  std::uint32_t width = 3;   ///< The numbers in one value. A rotation is x, y, z, w.
  std::vector<float> times;  ///< At least one, and never falling.
  /// For each time a value or, if cubic, an in-tangent, a value and an out-tangent.
  std::vector<float> values;
};

struct Clip {
  std::string name;    ///< Unique in the file, and never empty.
  float duration = 0;  ///< The time of its last key.
  std::vector<Channel> channels;
  std::string extras;  ///< As JSON; empty if it has none.
};

struct Camera {
  bool is_orthographic = false;
  float fov = 1;     ///< From the bottom to the top, in radians.
  float height = 1;  ///< Of what an orthographic one sees.
  float near = 0.1F;
  std::optional<float> far;
};

struct Light {
  enum class Kind : std::uint8_t { kDirectional, kPoint, kSpot };

  Kind kind = Kind::kPoint;
  glm::vec3 color{1};
  float intensity = 1;  ///< In lux if directional, and otherwise in candela.
  std::optional<float> range;
  float inner_angle = 0;  ///< From the axis, in radians.
  float outer_angle = 0;
};

struct Model {
  /// Those of the default scene and the joints that they need, depth first.
  std::vector<Node> nodes;
  std::vector<float> weights;  ///< The morph weights of all nodes, at rest.
  std::vector<Mesh> meshes;
  std::vector<Skin> skins;
  std::vector<Material> materials;
  std::vector<Image> images;
  std::vector<Clip> clips;
  std::vector<Camera> cameras;
  std::vector<Light> lights;

  /// Both give kNone for a name that the file lacks.
  [[nodiscard]] int find_node(std::string_view name) const;
  [[nodiscard]] int find_clip(std::string_view name) const;
};

}  // namespace holm::gltf
