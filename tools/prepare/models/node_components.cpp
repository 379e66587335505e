#include "tools/prepare/models/node_components.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <numbers>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/euler_angles.hpp>

#include "tools/game/text/json_values.hpp"

namespace holm::tools {
namespace {

using LightKind = gltf::Light::Kind;

// Adding 0 turns -0 into 0.
Json::Value triple_of(glm::vec3 vector) {
  return list_of(std::array{vector.x + 0.0F, vector.y + 0.0F, vector.z + 0.0F});
}

}  // namespace

Json::Value transform_component(const gltf::LocalTransform& rest) {
  glm::dvec3 angles;
  const glm::dmat4 turn = glm::mat4_cast(glm::normalize(glm::dquat(rest.rotation)));
  glm::extractEulerAngleYXZ(turn, angles.y, angles.x, angles.z);
  return object({{"position", triple_of(rest.translation)},
                 {"rotation", triple_of(glm::degrees(angles))},
                 {"scale", triple_of(rest.scale)}});
}

Json::Value camera_component(const gltf::Camera& camera) {
  // The camera that was left in Blender's scene must not take over from the game's own.
  Json::Value json = object({{"near", camera.near}, {"priority", -1}});
  if (camera.far) json["far"] = *camera.far;
  if (camera.is_orthographic) {
    json["projection"] = "orthographic";
    json["height"] = camera.height;
  } else {
    json["fov"] = glm::degrees(double{camera.fov});
  }
  return json;
}

// Blender writes 683 lux for each W/m², as glTF asks, or else 1, which many other tools do too.
// No file says which, but the first has far larger numbers: a lamp of 10 W is 543 candela.
double light_unit(const std::vector<gltf::Light>& lights) {
  constexpr double kLumensInWatt = 683;
  const bool is_photometric = std::ranges::any_of(lights, [](const gltf::Light& light) {
    return light.intensity >= (light.kind == LightKind::kDirectional ? 50.0F : 500.0F);
  });
  // White that faces a light of intensity 1 is 1 in Holm, and 1/π in physics.
  return std::numbers::inv_pi / (is_photometric ? kLumensInWatt : 1);
}

const char* light_type(const gltf::Light& light) {
  if (light.kind == LightKind::kDirectional) return "renderer.Sun";
  return light.kind == LightKind::kSpot ? "renderer.SpotLight" : "renderer.PointLight";
}

Json::Value light_component(const gltf::Light& light, double unit) {
  constexpr double kFaintest = 0.005;
  const double intensity = std::max(light.intensity * unit, 0.0);
  Json::Value json =
      object({{"color", triple_of(glm::convertLinearToSRGB(glm::dvec3(light.color)))},
              {"intensity", intensity}});
  if (light.kind == LightKind::kDirectional) return json;
  json["range"] = light.range ? *light.range : std::max(std::sqrt(intensity / kFaintest), 1.0);
  if (light.kind == LightKind::kPoint) return json;
  json["angle"] = glm::degrees(double{light.outer_angle});
  json["inner_angle"] = glm::degrees(double{light.inner_angle});
  return json;
}

}  // namespace holm::tools
