#include "passes/lighting.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

namespace {

LocalLight spot_light(const SpotLight& spot, const transform::Pose& pose) {
  const float angle = glm::radians(std::clamp(spot.angle, 0.0F, 180.0F));
  const float inner = glm::radians(std::clamp(spot.inner_angle, 0.0F, 180.0F));
  const float steepness = 1 / std::max(std::cos(inner) - std::cos(angle), 1e-3F);
  return {pose.position,
          spot.range,
          linear_color(spot.color) * spot.intensity,
          spot.casts_shadow,
          glm::vec4(pose.forward(), -std::cos(angle)) * steepness,
          pose.forward(),
          angle};
}

std::vector<LocalLight> lights_in_sight(const Scene& scene, const View& view) {
  std::vector<LocalLight> lights;
  lights.reserve(scene.point_lights.size() + scene.spot_lights.size());
  for (const auto& [from, to, light, string, entity] : scene.point_lights) {
    lights.push_back({interpolate_pose(from, to, scene).position, light.range,
                      linear_color(light.color) * light.intensity, light.casts_shadow});
  }
  for (const auto& [from, to, light, string, entity] : scene.spot_lights) {
    lights.push_back(spot_light(light, interpolate_pose(from, to, scene)));
  }
  std::erase_if(lights, [&](const LocalLight& light) {
    const glm::vec4 sphere = light.sphere();
    const float brightness = glm::dot(light.color, light.color);
    return !(light.range > 0 && brightness > 0 && std::isfinite(brightness + light.cone.w) &&
             view.is_in_frustum(sphere, sphere.w));
  });
  std::ranges::stable_sort(lights, {}, [&](const LocalLight& light) {
    return glm::distance(light.position, glm::vec3(view.eye)) - light.range;
  });
  static bool has_reported = false;
  if (lights.size() > Lighting::kMaxLights && !std::exchange(has_reported, true)) {
    std::printf("only the nearest %zu of the %zu lights in sight shine; shorten their ranges\n",
                Lighting::kMaxLights, lights.size());
  }
  lights.resize(std::min(lights.size(), Lighting::kMaxLights));
  return lights;
}

}  // namespace

glm::vec4 LocalLight::sphere() const {
  if (angle >= glm::radians(60.0F)) return {position, range};
  const float radius = range / (2 * std::cos(angle));
  return {position + axis * radius, radius};
}

Lighting::Lighting(const Scene& scene, const View& view, const Panorama* its_panorama)
    : panorama(its_panorama), lights(lights_in_sight(scene, view)) {
  const Environment& environment = scene.environment;
  uniforms = {
      .to_sun = {0, 1, 0, 0},
      .sky = {linear_color(environment.sky), 0},
      .horizon = {linear_color(environment.horizon), environment.fog > 0 ? 1 / environment.fog : 0},
      .ambient = {linear_color(environment.ambient), environment.exposure}};
  features.lights = lights.empty() ? 0 : std::bit_ceil(std::max<std::size_t>(lights.size(), 2));
  if (scene.sun) {
    const auto& [from, to, sun, string, entity] = *scene.sun;
    uniforms.to_sun = {-interpolate_pose(from, to, scene).forward(), 0};
    uniforms.sun_color = {linear_color(sun.color) * sun.intensity, 0};
  }
  if (panorama != nullptr) {
    const float turn = glm::radians(environment.sky_rotation);
    uniforms.panorama = {std::cos(turn), std::sin(turn), environment.sky_light,
                         panorama->is_exact ? 1 : 0};
    uniforms.irradiance = panorama->irradiance;
    features.has_panorama = true;
  }
}

std::vector<gpu::Descriptor> Lighting::descriptors(Frame& frame) const {
  const gpu::CommandContext::Slice slice =
      frame.context.scratch(sizeof(uniforms) + kMaxLights * 3 * sizeof(glm::vec4));
  std::memcpy(slice.data, &uniforms, sizeof(uniforms));
  auto* next = static_cast<glm::vec4*>(slice.data) + sizeof(uniforms) / sizeof(glm::vec4);
  for (const LocalLight& light : lights) {
    *next++ = {light.position, 1 / (light.range * light.range)};
    *next++ = {light.color, light.shadow_row};
    *next++ = light.cone;
  }
  for (std::size_t i = lights.size(); i < features.lights; ++i) {
    next = std::fill_n(next, 3, glm::vec4(0, 0, 0, -1));
  }
  std::vector<gpu::Descriptor> all{gpu::Descriptor::of(gpu::kLighting, slice)};
  all.insert(all.end(), maps.begin(), maps.end());
  if (panorama != nullptr)
    all.push_back(frame.sampled(gpu::kReflectionMap, *panorama->reflections, {}));
  return all;
}
