#include "drawing/frame_uniforms.hpp"

#include <algorithm>
#include <cstdio>
#include <glm/gtc/matrix_access.hpp>
#include <utility>

#include "loading/picture.hpp"

namespace {

using transform::Pose;

Planes planes_of(const glm::mat4& matrix) {
  const auto row = [&](int index) { return glm::row(matrix, index); };
  Planes planes{row(3) + row(0), row(3) - row(0), row(3) + row(1),
                row(3) - row(1), row(2),          row(3) - row(2)};
  for (glm::vec4& plane : planes) plane /= glm::length(glm::vec3(plane));
  return planes;
}

glm::mat4 seen_from(glm::vec3 position, glm::quat rotation) {
  return glm::translate(glm::mat4_cast(glm::conjugate(rotation)), -position);
}

/// Returns how much the camera sees at `distance`: half the diagonal.
float aim_camera(const Scene& scene, float distance, FrameFacts& facts) {
  const Transform fallback{{0, 4, 10}, {-20, 0, 0}};
  const Moving<Camera> moving = scene.camera.value_or(Moving<Camera>{fallback, fallback});
  const Camera& camera = moving.component;
  const Pose pose = pose_between(moving.from, moving.to, scene);
  const glm::vec2 aspect(facts.pixels.x / facts.pixels.y, 1);
  const float fov = glm::radians(std::clamp(camera.fov, 0.1F, 179.0F));
  const bool is_flat = camera.projection == Projection::orthographic;
  const glm::vec2 half = aspect * (is_flat ? camera.height / 2 : std::tan(fov / 2) * distance);

  // Far is 0 and near is 1, and the screen's Y goes down.
  const glm::mat4 projection =
      is_flat ? glm::orthoRH_ZO(-half.x, half.x, -half.y, half.y, camera.far, camera.near)
              : glm::perspectiveRH_ZO(fov, aspect.x, camera.far, std::max(camera.near, 1e-4F));
  facts.to_screen =
      glm::scale(glm::mat4(1), {1, -1, 1}) * projection * seen_from(pose.position, pose.rotation);
  facts.planes = planes_of(facts.to_screen);
  facts.eye = {pose.position, is_flat ? 0 : 1};
  facts.forward = {pose.forward(), 0};
  facts.right = {pose.right() * aspect.x * std::tan(fov / 2), 0};
  facts.up = {pose.up() * std::tan(fov / 2), 0};
  return glm::length(half);
}

// The map covers a sphere around what is seen, and moves by whole texels. So the edges of shadows
// keep still as the camera turns and moves.
void aim_shadows(glm::quat sun, float middle, float breadth, int size, FrameFacts& facts) {
  const float radius = std::hypot(middle, breadth) * 1.1F;
  const float texel = 2 * radius / size;
  const glm::vec3 centre = glm::conjugate(sun) * glm::vec3(facts.eye + facts.forward * middle);
  // What stands between the sun and the sphere shades it too.
  const float behind = 3 * radius;
  facts.to_shadow = glm::orthoRH_ZO(-radius, radius, -radius, radius, radius, -behind) *
                    seen_from(sun * (glm::round(centre / texel) * texel), sun);
  facts.shadow_planes = planes_of(facts.to_shadow);
  facts.shadow_depth = radius + behind;
  facts.to_sun.w = texel;
  facts.sun_color.w = 1.0F / size;
}

void choose_lights(const Scene& scene, FrameFacts& facts) {
  std::vector<FrameFacts::Light> lights;
  for (const auto& [from, to, light, string] : scene.lights) {
    const glm::vec3 place = pose_between(from, to, scene).position;
    if (light.range > 0 && facts.sees(place, light.range)) {
      lights.push_back({{place, light.range}, {light_of(light.color) * light.intensity, 0}});
    }
  }
  std::ranges::stable_sort(lights, {}, [&](const FrameFacts::Light& light) {
    return glm::distance(glm::vec3(light.place), glm::vec3(facts.eye)) - light.place.w;
  });
  static bool has_reported = false;
  if (lights.size() > facts.lights.size() && !std::exchange(has_reported, true)) {
    std::printf(
        "only the nearest %zu of the %zu point lights in sight shine; shorten their ranges\n",
        facts.lights.size(), lights.size());
  }
  facts.light_count = std::min(lights.size(), facts.lights.size());
  std::copy_n(lights.begin(), facts.light_count, facts.lights.begin());
}

}  // namespace

bool FrameFacts::sees(glm::vec3 centre, float radius) const {
  return std::ranges::all_of(
      planes, [&](glm::vec4 plane) { return glm::dot(plane, glm::vec4(centre, 1)) >= -radius; });
}

glm::vec3 light_of(std::span<const float> srgb) {
  return {linear_from(srgb[0]), linear_from(srgb[1]), linear_from(srgb[2])};
}

Pose pose_between(const Transform& from, const Transform& to, const Scene& scene) {
  const Pose now = Pose::of(to);
  const bool glides = glm::distance(transform::vec(from.position), now.position) <= scene.leap;
  if (scene.blend >= 1 || !glides) return now;
  const glm::quat before =
      from.rotation == to.rotation ? now.rotation : transform::turn(from.rotation);
  return {glm::mix(transform::vec(from.position), now.position, scene.blend),
          glm::normalize(glm::slerp(before, now.rotation, scene.blend)),
          glm::mix(transform::vec(from.scale), now.scale, scene.blend)};
}

FrameFacts facts_of(const Scene& scene, int shadow_size) {
  const Environment& around = scene.environment;
  FrameFacts facts{.to_sun = {0, 1, 0, 0},
                   .sky = {light_of(around.sky), 0},
                   .horizon = {light_of(around.horizon), around.fog > 0 ? 1 / around.fog : 0},
                   .ambient = {light_of(around.ambient), around.exposure},
                   .pixels = {scene.size.width, scene.size.height},
                   .blend = scene.blend,
                   .leap = scene.leap,
                   .instances = scene.meshes.count,
                   .earlier_instances = scene.blend < 1 ? scene.earlier_meshes.count : 0};
  const float middle = scene.sun ? scene.sun->component.shadow_distance / 2 : 0;
  const float breadth = aim_camera(scene, middle, facts);
  if (scene.sun) {
    const auto& [from, to, sun, string] = *scene.sun;
    const Pose pose = pose_between(from, to, scene);
    facts.to_sun = {-pose.forward(), 0};
    facts.sun_color = {light_of(sun.color) * sun.intensity, 0};
    if (middle > 0) aim_shadows(pose.rotation, middle, breadth, shadow_size, facts);
  }
  choose_lights(scene, facts);
  return facts;
}
