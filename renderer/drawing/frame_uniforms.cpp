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

glm::mat4 view_matrix(glm::vec3 position, glm::quat rotation) {
  return glm::translate(glm::mat4_cast(glm::conjugate(rotation)), -position);
}

/// Returns how much the camera sees at `distance`: half the diagonal.
float set_camera(const Scene& scene, float distance, FrameUniforms& uniforms) {
  const Transform fallback{{0, 4, 10}, {-20, 0, 0}};
  const Interpolated<Camera> interpolated =
      scene.camera.value_or(Interpolated<Camera>{fallback, fallback});
  const Camera& camera = interpolated.component;
  const Pose pose = interpolate_pose(interpolated.from, interpolated.to, scene);
  const glm::vec2 aspect(uniforms.pixels.x / uniforms.pixels.y, 1);
  const float fov = glm::radians(std::clamp(camera.fov, 0.1F, 179.0F));
  const bool is_orthographic = camera.projection == Projection::orthographic;
  const glm::vec2 half =
      aspect * (is_orthographic ? camera.height / 2 : std::tan(fov / 2) * distance);

  // Far is 0 and near is 1, and the screen's Y goes down.
  const glm::mat4 projection =
      is_orthographic
          ? glm::orthoRH_ZO(-half.x, half.x, -half.y, half.y, camera.far, camera.near)
          : glm::perspectiveRH_ZO(fov, aspect.x, camera.far, std::max(camera.near, 1e-4F));
  uniforms.view_projection =
      glm::scale(glm::mat4(1), {1, -1, 1}) * projection * view_matrix(pose.position, pose.rotation);
  uniforms.planes = planes_of(uniforms.view_projection);
  uniforms.eye = {pose.position, is_orthographic ? 0 : 1};
  uniforms.forward = {pose.forward(), 0};
  uniforms.right = {pose.right() * aspect.x * std::tan(fov / 2), 0};
  uniforms.up = {pose.up() * std::tan(fov / 2), 0};
  return glm::length(half);
}

// The map covers a sphere around the view, and moves by whole texels. So the edges of shadows
// keep still as the camera turns and moves.
void set_shadow_camera(glm::quat sun, float centre_distance, float half_diagonal, int size,
                       FrameUniforms& uniforms) {
  const float radius = std::hypot(centre_distance, half_diagonal) * 1.1F;
  const float texel = 2 * radius / size;
  const glm::vec3 centre =
      glm::conjugate(sun) * glm::vec3(uniforms.eye + uniforms.forward * centre_distance);
  // Casters between the sun and the sphere count too.
  const float behind = 3 * radius;
  uniforms.shadow_view_projection =
      glm::orthoRH_ZO(-radius, radius, -radius, radius, radius, -behind) *
      view_matrix(sun * (glm::round(centre / texel) * texel), sun);
  uniforms.shadow_planes = planes_of(uniforms.shadow_view_projection);
  uniforms.shadow_depth = radius + behind;
  uniforms.to_sun.w = texel;
  uniforms.sun_color.w = 1.0F / size;
}

void choose_lights(const Scene& scene, FrameUniforms& uniforms) {
  std::vector<FrameUniforms::Light> lights;
  for (const auto& [from, to, light, string] : scene.lights) {
    const glm::vec3 position = interpolate_pose(from, to, scene).position;
    if (light.range > 0 && uniforms.is_in_frustum(position, light.range)) {
      lights.push_back({{position, light.range}, {linear_color(light.color) * light.intensity, 0}});
    }
  }
  std::ranges::stable_sort(lights, {}, [&](const FrameUniforms::Light& light) {
    return glm::distance(glm::vec3(light.position), glm::vec3(uniforms.eye)) - light.position.w;
  });
  static bool has_reported = false;
  if (lights.size() > uniforms.lights.size() && !std::exchange(has_reported, true)) {
    std::printf(
        "only the nearest %zu of the %zu point lights in sight shine; shorten their ranges\n",
        uniforms.lights.size(), lights.size());
  }
  uniforms.light_count = std::min(lights.size(), uniforms.lights.size());
  std::copy_n(lights.begin(), uniforms.light_count, uniforms.lights.begin());
}

}  // namespace

bool FrameUniforms::is_in_frustum(glm::vec3 centre, float radius) const {
  return std::ranges::all_of(
      planes, [&](glm::vec4 plane) { return glm::dot(plane, glm::vec4(centre, 1)) >= -radius; });
}

glm::vec3 linear_color(std::span<const float> srgb) {
  return {srgb_to_linear(srgb[0]), srgb_to_linear(srgb[1]), srgb_to_linear(srgb[2])};
}

Pose interpolate_pose(const Transform& from, const Transform& to, const Scene& scene) {
  const Pose now = Pose::of(to);
  const bool interpolates =
      glm::distance(transform::vec(from.position), now.position) <= scene.teleport_distance;
  if (scene.blend >= 1 || !interpolates) return now;
  const glm::quat before =
      from.rotation == to.rotation ? now.rotation : transform::turn(from.rotation);
  return {glm::mix(transform::vec(from.position), now.position, scene.blend),
          glm::normalize(glm::slerp(before, now.rotation, scene.blend)),
          glm::mix(transform::vec(from.scale), now.scale, scene.blend)};
}

FrameUniforms uniforms_of(const Scene& scene, int shadow_size) {
  const Environment& environment = scene.environment;
  FrameUniforms uniforms{
      .to_sun = {0, 1, 0, 0},
      .sky = {linear_color(environment.sky), 0},
      .horizon = {linear_color(environment.horizon), environment.fog > 0 ? 1 / environment.fog : 0},
      .ambient = {linear_color(environment.ambient), environment.exposure},
      .pixels = {scene.size.width, scene.size.height},
      .blend = scene.blend,
      .teleport_distance = scene.teleport_distance,
      .instances = scene.meshes.count,
      .earlier_instances = scene.blend < 1 ? scene.earlier_meshes.count : 0};
  const float centre_distance = scene.sun ? scene.sun->component.shadow_distance / 2 : 0;
  const float half_diagonal = set_camera(scene, centre_distance, uniforms);
  if (scene.sun) {
    const auto& [from, to, sun, string] = *scene.sun;
    const Pose pose = interpolate_pose(from, to, scene);
    uniforms.to_sun = {-pose.forward(), 0};
    uniforms.sun_color = {linear_color(sun.color) * sun.intensity, 0};
    if (centre_distance > 0)
      set_shadow_camera(pose.rotation, centre_distance, half_diagonal, shadow_size, uniforms);
  }
  choose_lights(scene, uniforms);
  return uniforms;
}
